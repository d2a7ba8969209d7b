//! Draws a chart as SVG. The page shows the same text that it offers as a file.

use crate::text::shorten;

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 300.0;
const LEFT: f64 = 54.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = HEIGHT - 44.0;
/// About the width of a character of a label.
const CHARACTER: f64 = 5.9;

// The page's colour tokens, with the light theme's values for a file that stands alone.
const TEXT: &str = "var(--muted,#565e6c)";
const GRID: &str = "var(--line,#e2e5ea)";
/// Traces differ in dashes as well as in colour.
const STYLES: [(&str, &str); 3] = [("var(--accent,#1d5fd1)", "none"), ("var(--missed,#b8430a)", "7 4"), (TEXT, "2 4")];

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    /// For the file's name.
    pub slug: &'static str,
    pub title: &'static str,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Trace>,
    /// Where the current setting lies on the x axis.
    pub marker: Option<f64>,
    /// The lines that a file carries under the plot.
    pub footnotes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: &'static str,
    pub end: f64,
    pub is_percent: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub name: &'static str,
    /// Points with names are drawn as dots; those without, as a line.
    pub points: Vec<([f64; 2], Option<String>)>,
}

impl Chart {
    pub fn inline_svg(&self) -> String {
        self.svg(HEIGHT, "")
    }

    /// With a white ground, the title and where the figures came from.
    pub fn file_svg(&self) -> String {
        let notes = std::iter::once(self.title).chain(self.footnotes.iter().map(String::as_str));
        let lines: Vec<String> = notes.flat_map(wrapped).collect();
        let line =
            |(row, line): (usize, &String)| text([8.0, HEIGHT + 10.0 + 11.0 * row as f64], "font-size=\"8.5\"", line);
        let footer: String = lines.iter().enumerate().map(line).collect();
        self.svg(
            HEIGHT + 8.0 + 11.0 * lines.len() as f64,
            &format!("<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>{footer}"),
        )
    }

    fn svg(&self, height: f64, ground: &str) -> String {
        let mut parts = vec![ground.to_owned(), self.axes()];
        if let Some(marker) = self.marker {
            let [x, _] = self.place([marker, 0.0]);
            parts
                .push(format!("<path d=\"M{x:.1} {TOP}V{BOTTOM}\" style=\"stroke:{TEXT}\" stroke-dasharray=\"3 3\"/>"));
        }
        let (mut legend_x, mut taken) = (LEFT, self.dots());
        for (series, (colour, dashes)) in self.series.iter().zip(STYLES).filter(|(series, _)| !series.points.is_empty())
        {
            let stroke =
                format!("style=\"stroke:{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\" fill=\"none\"");
            let dot = |[x, y]: [f64; 2]| {
                let fill = if dashes == "none" { colour } else { "none" };
                format!(
                    "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\" style=\"stroke:{colour};fill:{fill}\" stroke-width=\"1.5\"/>"
                )
            };
            let mut line = Vec::new();
            for (point, name) in &series.points {
                let at @ [x, y] = self.place(*point);
                match name {
                    Some(name) => parts.extend([
                        format!("<g><title>{}</title>{}</g>", escape(name), dot(at)),
                        label(at, name, &mut taken),
                    ]),
                    None => line.push(format!("{x:.1},{y:.1}")),
                }
            }
            parts.push(if line.is_empty() {
                dot([legend_x + 12.0, 12.0])
            } else {
                format!("<polyline points=\"{}\" {stroke}/><path d=\"M{legend_x} 12h18\" {stroke}/>", line.join(" "))
            });
            parts.push(text([legend_x + 23.0, 16.0], "", series.name));
            legend_x += 40.0 + CHARACTER * series.name.len() as f64;
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"{}\" \
             font-family=\"system-ui,sans-serif\" font-size=\"11\" style=\"fill:{TEXT}\">{}</svg>",
            self.title,
            parts.concat()
        )
    }

    fn axes(&self) -> String {
        let mut parts = Vec::new();
        for share in (0..=5).map(|step| f64::from(step) / 5.0) {
            let [x, y] = self.place([share * self.x.end, share * self.y.end]);
            parts.extend([
                format!("<path d=\"M{LEFT} {y:.1}H{RIGHT}M{x:.1} {BOTTOM}v4\" style=\"stroke:{GRID}\"/>"),
                text([LEFT - 7.0, y + 4.0], "text-anchor=\"end\"", &self.y.tick(share)),
                text([x, BOTTOM + 17.0], "text-anchor=\"middle\"", &self.x.tick(share)),
            ]);
        }
        parts.push(text([LEFT.midpoint(RIGHT), HEIGHT - 8.0], "text-anchor=\"middle\"", self.x.label));
        parts.push(text(
            [-TOP.midpoint(BOTTOM), 12.0],
            "text-anchor=\"middle\" transform=\"rotate(-90)\"",
            self.y.label,
        ));
        parts.concat()
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [LEFT + (RIGHT - LEFT) * x / self.x.end, BOTTOM - (BOTTOM - TOP) * y / self.y.end]
    }

    /// The space that the dots take: left, right and the middle's height.
    fn dots(&self) -> Vec<[f64; 3]> {
        let named = self.series.iter().flat_map(|series| &series.points).filter(|(_, name)| name.is_some());
        named.map(|(point, _)| self.place(*point)).map(|[x, y]| [x - 4.0, x + 4.0, y]).collect()
    }
}

impl Axis {
    fn tick(&self, share: f64) -> String {
        let value = share * self.end;
        if self.is_percent { format!("{:.0}%", value * 100.0) } else { ((value * 100.0).round() / 100.0).to_string() }
    }
}

/// A dot's name, in the nearest free place.
fn label([x, y]: [f64; 2], name: &str, taken: &mut Vec<[f64; 3]>) -> String {
    let name = shorten(name, 22);
    let width = 0.9 * CHARACTER * name.chars().count() as f64;
    let places = [0.0, -11.0, 11.0, -22.0, 22.0].into_iter().flat_map(|rise| {
        let gap = 7.0 + f64::abs(rise) / 2.0;
        [x + gap, x - gap - width].map(|left| [left, left + width, y + rise])
    });
    let is_free = |&[left, right, y]: &[f64; 3]| {
        left > LEFT
            && right < WIDTH
            && taken.iter().all(|other| right < other[0] || left > other[1] || (y - other[2]).abs() > 10.0)
    };
    let Some(place @ [left, right, level]) = places.into_iter().find(is_free) else { return String::new() };
    taken.push(place);
    let (near, anchor) = if left > x { (left, "start") } else { (right, "end") };
    // A name that had to move could be taken for another dot's.
    let leader =
        format!("<path d=\"M{x:.1} {y:.1}L{near:.1} {level:.1}\" style=\"stroke:{TEXT}\" stroke-width=\".6\"/>");
    text([near, level + 3.5], &format!("font-size=\"10\" text-anchor=\"{anchor}\""), &name)
        + if level == y { "" } else { &leader }
}

fn text([x, y]: [f64; 2], attributes: &str, content: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>", escape(content))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn wrapped(note: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in note.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < 78) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
