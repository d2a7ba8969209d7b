//! Steps through JSON of a shape that the caller knows, which is quicker than what `serde_json` derives.
//! Every method gives `None` for anything unexpected, and the text is then left to the general reader.

use std::borrow::Cow;

/// How many bytes of a string are looked at together.
const STEP: usize = 8;

pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    /// What `read` makes of the whole of `text`.
    pub fn whole<T>(text: &'a str, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut scanner = Self { text, at: 0 };
        read(&mut scanner).filter(|_| scanner.peek().is_none())
    }

    /// `field` reads the value under each key.
    pub fn object(&mut self, mut field: impl FnMut(&mut Self, &'a str) -> Option<()>) -> Option<()> {
        self.between(b'{', b'}', |scanner| {
            let key = scanner.word()?;
            scanner.skip(b':').then(|| field(scanner, key))?
        })
    }

    pub fn array(&mut self, item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.between(b'[', b']', item)
    }

    #[expect(clippy::option_option, reason = "the outer one is failure, as everywhere here")]
    pub fn nullable<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.peek()? != b'n' {
            return read(self).map(Some);
        }
        self.at += 4;
        (self.text.get(self.at - 4..self.at)? == "null").then_some(None)
    }

    /// A string without escapes.
    pub fn word(&mut self) -> Option<&'a str> {
        let start = self.skip(b'"').then_some(self.at)?;
        while self.step().1 == STEP {}
        let word = self.text.get(start..self.at)?;
        self.take(b'"').then_some(word)
    }

    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        let start = self.at;
        self.word().map(Cow::from).or_else(|| {
            let mut values = serde_json::Deserializer::from_str(self.text.get(start..)?).into_iter::<String>();
            let string = values.next()?.ok()?;
            self.at = start + values.byte_offset();
            Some(string.into())
        })
    }

    /// A string that holds JSON, where every few bytes a quote is escaped. That slows `serde_json` down.
    pub fn embedded_json(&mut self) -> Option<String> {
        self.skip(b'"').then_some(())?;
        let (mut json, mut length) = (vec![0; self.text.len() - self.at + STEP], 0);
        loop {
            // Whatever is copied past an escape is overwritten next.
            let (bytes, passed) = self.step();
            *json[length..].first_chunk_mut()? = bytes;
            length += passed;
            match self.text.as_bytes()[self.at..] {
                _ if passed == STEP => {}
                [b'\\', escaped @ (b'"' | b'\\' | b'/'), ..] => {
                    json[length] = escaped;
                    (length, self.at) = (length + 1, self.at + 2);
                }
                _ => break,
            }
        }
        json.truncate(length);
        self.take(b'"').then(|| String::from_utf8(json).ok())?
    }

    pub fn number(&mut self) -> Option<f64> {
        let start = self.peek().map(|_| self.at)?;
        if let Some(fraction) = self.short_fraction() {
            return Some(fraction);
        }
        self.take(b'-');
        let has_digits = |scanner: &mut Self| scanner.pass(|byte| byte.is_ascii_digit());
        let is_json = (self.take(b'0') || has_digits(self)) && (!self.take(b'.') || has_digits(self));
        if self.take(b'e') {
            self.pass(|byte| byte.is_ascii_digit() || byte == b'-' || byte == b'+');
        }
        self.text.get(start..self.at)?.parse().ok().filter(|number: &f64| is_json && number.is_finite())
    }

    /// Passes over a number, or a string without escapes.
    pub fn ignore(&mut self) -> Option<()> {
        if self.peek()? == b'"' { self.word().map(drop) } else { self.number().map(drop) }
    }

    fn between(&mut self, open: u8, close: u8, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.skip(open).then_some(())?;
        if self.skip(close) {
            return Some(());
        }
        loop {
            item(self)?;
            if !self.skip(b',') {
                return self.skip(close).then_some(());
            }
        }
    }
}

#[expect(clippy::inline_always, reason = "the page is built for size, which would make each byte a call")]
impl Scanner<'_> {
    /// Passes white space, then `byte` if it is next.
    fn skip(&mut self, byte: u8) -> bool {
        self.peek();
        self.take(byte)
    }

    /// The next byte after white space.
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        self.pass(|byte| matches!(byte, b' ' | b'\n' | b'\r' | b'\t'));
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.text.as_bytes().get(self.at) == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    /// Such as `0.125`, as most numbers here are. Both sides of the division are exact, so it rounds as parsing does.
    #[inline(always)]
    fn short_fraction(&mut self) -> Option<f64> {
        let [b'0', b'.', rest @ ..] = &self.text.as_bytes()[self.at..] else { return None };
        let (mut digits, mut scale, mut length) = (0_i64, 1_i64, 0);
        loop {
            match *rest.get(length)? {
                digit @ b'0'..=b'9' if length < f64::DIGITS as usize => {
                    (digits, scale, length) = (digits * 10 + i64::from(digit - b'0'), scale * 10, length + 1);
                }
                b',' | b'}' if length > 0 => break,
                _ => return None,
            }
        }
        self.at += "0.".len() + length;
        Some(digits as f64 / scale as f64)
    }

    /// The next bytes, and how many of them it passed: those before a quote, a backslash, a control character or the end.
    #[inline(always)]
    fn step(&mut self) -> ([u8; STEP], usize) {
        const EACH: u64 = u64::from_le_bytes([1; STEP]);
        let rest = &self.text.as_bytes()[self.at..];
        let bytes = match rest.first_chunk() {
            Some(&bytes) => bytes,
            None => std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)),
        };
        let all = u64::from_le_bytes(bytes);
        // An ASCII byte's top bit is set by subtracting more than it holds.
        let [quotes, backslashes] = [all ^ (EACH * 0x22), all ^ (EACH * 0x5c)];
        let stops = quotes.wrapping_sub(EACH) | backslashes.wrapping_sub(EACH) | all.wrapping_sub(EACH * 0x20);
        let passed = (stops & !all & (EACH * 0x80)).trailing_zeros() as usize / 8;
        self.at += passed;
        (bytes, passed)
    }

    /// Whether any byte was passed.
    #[inline(always)]
    fn pass(&mut self, is_passed: impl Fn(u8) -> bool) -> bool {
        let (bytes, mut at) = (self.text.as_bytes(), self.at);
        while at < bytes.len() && is_passed(bytes[at]) {
            at += 1;
        }
        std::mem::replace(&mut self.at, at) < at
    }
}
