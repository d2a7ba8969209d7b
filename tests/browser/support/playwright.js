// Node finds packages only from inside this folder, so the scripts that draw the demo import Playwright from here.
export * from "@playwright/test";
