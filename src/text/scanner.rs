//! Steps through JSON of a shape that the caller knows, which is quicker than what `serde_json` derives.
//! Every method gives `None` for anything unexpected, and the text is then left to the general reader.

use std::borrow::Cow;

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
        self.pass(|byte| byte != b'"' && byte != b'\\' && byte >= b' ');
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
        let mut rest = self.skip(b'"').then(|| self.text.as_bytes()[self.at..].iter().copied())?;
        let mut json = Vec::with_capacity(rest.len());
        loop {
            json.push(match rest.next()? {
                b'"' => break,
                b'\\' => rest.next().filter(|escaped| matches!(escaped, b'"' | b'\\' | b'/'))?,
                byte @ b' '.. => byte,
                _ => return None,
            });
        }
        self.at = self.text.len() - rest.len();
        String::from_utf8(json).ok()
    }

    pub fn number(&mut self) -> Option<f64> {
        let start = self.peek().map(|_| self.at)?;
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
