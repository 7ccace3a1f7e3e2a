//! Writes Graphviz's language. All text goes through [`escape`], so no name can become markup.

#[derive(Clone, Copy)]
pub enum Edge<'a> {
    Value,
    /// A value that goes round a loop. It does not pull on the layout.
    Backward,
    Chain,
    Subregister(&'a str),
    Physical(&'a str),
}

#[derive(Clone, Copy)]
pub enum Look {
    Pure,
    Effect,
    /// What the core adds, with no rule.
    Plumbing,
}

pub struct Dot {
    text: String,
    /// An edge within a cluster would drag both of its nodes in, so they all come last.
    edges: String,
}

/// For a label in angle brackets, where a backslash still starts an escape.
fn escape(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\\', "\\\\")];
    entities.iter().fold(text.to_owned(), |text, (c, entity)| text.replace(*c, entity))
}

impl Dot {
    pub fn new(title: &str) -> Dot {
        let text = format!(
            "digraph isel {{
graph [label=<&nbsp;&nbsp;{}>, labelloc=t, fontname=Helvetica, fontsize=14, nodesep=0.25, ranksep=0.3]
node [shape=box, style=\"rounded,filled\", color=\"#57606a\", fontname=Helvetica, fontsize=11, height=0.3, margin=\"0.12,0.07\"]
edge [color=\"#57606a\", fontname=Helvetica, fontsize=10, arrowsize=0.6]\n",
            escape(title)
        );
        Dot { text, edges: String::new() }
    }

    pub fn cluster(&mut self, id: &str, title: &str, fill: impl FnOnce(&mut Dot)) {
        let look = "style=rounded, color=\"#afb8c1\", fontsize=12, labeljust=l";
        self.text +=
            &format!("subgraph cluster_{id} {{\ngraph [label=<{}>, {look}]\n", escape(title));
        fill(self);
        self.text += "}\n";
    }

    /// A frame around the only block would say nothing.
    pub fn block(&mut self, id: &str, title: &str, of: usize, fill: impl FnOnce(&mut Dot)) {
        if of == 1 { fill(self) } else { self.cluster(id, title, fill) }
    }

    /// `note` goes below the text, in smaller letters.
    pub fn node(&mut self, id: &str, text: &str, note: Option<&str>, look: Look) {
        let small =
            |note| format!("<br/><font point-size=\"9\" color=\"#1a7f37\">{}</font>", escape(note));
        let fill = match look {
            Look::Pure => "#ffffff",
            Look::Effect => "#ddf4ff",
            Look::Plumbing => "#eaeef2",
        };
        let label = escape(text) + &note.map(small).unwrap_or_default();
        self.text += &format!("{id} [label=<{label}>, fillcolor=\"{fill}\"]\n");
    }

    pub fn edge(&mut self, from: &str, to: &str, edge: Edge) {
        let labelled = |name, color, style| {
            format!(
                " [label=< {}>, color=\"{color}\", fontcolor=\"{color}\", style={style}]",
                escape(name)
            )
        };
        let look = match edge {
            Edge::Value => String::new(),
            Edge::Backward => " [constraint=false, color=\"#afb8c1\"]".to_owned(),
            Edge::Chain => " [color=\"#0969da\", style=dashed]".to_owned(),
            Edge::Subregister(name) => labelled(name, "#bc4c00", "bold"),
            Edge::Physical(name) => labelled(name, "#8250df", "dotted"),
        };
        self.edges += &format!("{from} -> {to}{look}\n");
    }

    pub fn finish(self) -> String {
        self.text + &self.edges + "}\n"
    }
}
