//! The forms in which MIR has an instruction.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling<Text = &'static str> {
    Plain,
    /// Its first implicit register, such as its flags, is its result.
    RegisterFirst,
    /// That register is its last explicit operand.
    RegisterLast,
    /// Its last operand only serves its meaning.
    WithoutLast,
    /// Inline assembly with this template.
    Assembly(Text),
}

impl<Text> Spelling<Text> {
    /// The arguments of `#[written]`.
    pub const NAMED: [(&'static str, Spelling<Text>); 3] = [
        ("register_first", Spelling::RegisterFirst),
        ("register_last", Spelling::RegisterLast),
        ("without_last", Spelling::WithoutLast),
    ];
}
