//! Descriptions.
pub struct Rule {
    pub name: String,
}
pub struct Description {
    pub rules: Vec<Rule>,
}
impl Description {
    pub fn decode(_: &[u8]) -> Description {
        Description { rules: Vec::new() }
    }
}
