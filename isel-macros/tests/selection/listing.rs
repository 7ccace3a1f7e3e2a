//! Selects a function, and shows its instructions.

use isel_core::{Builder, Dag, Error, Selector, Signature, Subtarget, Type, Value};

/// The verified instructions of a function that returns what `build` gives.
pub fn try_select(
    subtarget: Subtarget,
    parameters: &[Type],
    results: &[Type],
    build: impl FnOnce(&mut Builder, &[Value]) -> Vec<Value>,
) -> Result<Listing, Error> {
    let (mut dag, mut selector) = (Dag::new(), Selector::new());
    let mut builder = Builder::new(&mut dag, subtarget, &Signature::new(parameters, results));
    let parameters = builder.parameters().to_vec();
    let results = build(&mut builder, &parameters);
    builder.ret(&results);
    builder.finish()?;
    let function = selector.select(&mut dag)?;
    function.verify()?;
    let instructions = function.blocks().flat_map(|block| block.instructions());
    Ok(Listing(instructions.map(|own| (own.name(), own.to_string())).collect()))
}

/// Each instruction's name and text.
#[derive(Debug)]
pub struct Listing(Vec<(&'static str, String)>);

impl Listing {
    /// The names of the instructions, apart from copies and the return.
    pub fn names(&self) -> String {
        let names = self.0.iter().map(|line| line.0).filter(|name| !["COPY", "RET"].contains(name));
        names.collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn assert_has(&self, text: &str) {
        let all: Vec<&str> = self.0.iter().map(|line| line.1.as_str()).collect();
        let all = all.join("\n");
        assert!(all.contains(text), "no `{text}` in:\n{all}");
    }
}
