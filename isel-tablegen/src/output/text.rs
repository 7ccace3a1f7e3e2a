//! A file of items, laid out in lines, that knows which item each line belongs to.

const WIDTH: usize = 120;
const INDENT: &str = "    ";

pub struct SetFile<T> {
    /// That of its module and of its set.
    pub name: String,
    pub title: String,
    /// The lines within the macro.
    pub body: String,
    /// For each of those.
    owners: Vec<T>,
}

impl<T: Copy> SetFile<T> {
    pub fn new(name: &str, title: &str) -> Self {
        SetFile {
            name: name.to_owned(),
            title: title.to_owned(),
            body: String::new(),
            owners: Vec::new(),
        }
    }

    /// Attributes get a line of their own. An item may start with lines of comment.
    pub fn add(&mut self, owner: T, item: &str) {
        let (comments, mut rest) = item.rsplit_once('\n').unwrap_or(("", item));
        comments.lines().for_each(|comment| self.line(owner, comment));
        let mut attributes = String::new();
        while let Some((attribute, after)) =
            rest.split_once("] ").filter(|_| rest.starts_with("#["))
        {
            attributes += &format!("{attribute}] ");
            rest = after;
        }
        [attributes.trim_end(), rest]
            .into_iter()
            .filter(|it| !it.is_empty())
            .for_each(|it| self.wrap(owner, it));
    }

    pub fn blank(&mut self, owner: T) {
        if !self.body.is_empty() && !self.body.ends_with("\n\n") {
            self.body.push('\n');
            self.owners.push(owner);
        }
    }

    fn line(&mut self, owner: T, text: &str) {
        self.body.extend([INDENT, text, "\n"]);
        self.owners.push(owner);
    }

    fn wrap(&mut self, owner: T, mut text: &str) {
        let mut indent = "";
        loop {
            let end = break_in(text, WIDTH - INDENT.len() - indent.len()).unwrap_or(text.len());
            self.line(owner, &format!("{indent}{}", &text[..end]));
            (text, indent) = (text[end..].trim_start(), INDENT);
            if text.is_empty() {
                return;
            }
        }
    }

    /// The input of its `patterns!`, whose second line is the first of the body.
    pub fn input(&self) -> String {
        format!("{}:\n{}", self.name, self.body)
    }

    pub fn owner(&self, line: usize) -> Option<T> {
        self.owners.get(line.checked_sub(2)?).copied()
    }
}

/// Where a text that is too long is best broken: before a keyword, or else after a comma that few
/// brackets enclose.
fn break_in(text: &str, room: usize) -> Option<usize> {
    (text.len() > room).then_some(())?;
    let (mut depth, mut in_string, mut best) = (0i32, false, None);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' if !text[..at].ends_with('\\') => in_string = !in_string,
            _ if in_string => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b' ' if at > room && best.is_some() => break,
            b' ' => {
                let is_keyword = ["=> ", "= ", "means ", "encodes ", "if "]
                    .iter()
                    .any(|it| text[at + 1..].starts_with(it));
                let merit = match is_keyword && depth <= 0 {
                    true => Some((at > room / 4, 1)),
                    false => text[..at]
                        .ends_with([',', ';', '&', '|', ']'])
                        .then_some((at > room / 2, -depth.max(0))),
                };
                best = best.max(merit.map(|merit| (merit, at)));
            }
            _ => {}
        }
    }
    best.map(|best| best.1)
}
