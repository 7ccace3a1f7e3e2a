//! Small descriptions, as the JSON that TableGen would write for them.

use isel_tablegen::{ImportError, Summary};
use serde_json::{Map, Value, json};
use std::fs;
use std::path::Path;

pub struct Description(pub Map<String, Value>);

pub struct Imported {
    pub summary: Summary,
    /// The instructions and the rules.
    pub text: String,
}

/// A record, a number or a dag, as TableGen writes them but for the commas.
pub fn value(text: &str) -> Value {
    let spaced = text.replace('(', " ( ").replace(')', " ) ");
    let mut open = vec![Vec::new()];
    for token in spaced.split_whitespace() {
        let (head, name) = token.split_once(":$").map_or((token, None), |(a, b)| (a, Some(b)));
        let value = match head {
            "(" => {
                open.push(Vec::new());
                continue;
            }
            ")" => {
                let members: Vec<Value> = open.pop().unwrap();
                json!({ "operator": members[0][0], "args": members[1..] })
            }
            _ => head.parse::<i64>().map_or(json!({ "def": head }), Value::from),
        };
        open.last_mut().unwrap().push(json!([value, name]));
    }
    open[0][0][0].clone()
}

impl Description {
    /// Words and pairs of them, a few nodes, and the instructions `OP`, `OPI` and `VOP`.
    pub fn new() -> Description {
        let mut all = Description(Map::new());
        all.def("Toy", "Target", json!({}));
        for name in ["immAllZerosV", "ins", "node", "ops", "outs"] {
            all.def(name, "", json!({}));
        }
        all.def("i32", "ValueType", json!({ "Size": 32, "isInteger": 1 }));
        let pair = json!({
            "Size": 64, "isInteger": 1, "isVector": 1, "nElem": 2, "ElementType": value("i32"),
        });
        all.def("v2i32", "ValueType", pair);
        for (class, ty, register) in [("GPR", "i32", "R0"), ("VR", "v2i32", "V0")] {
            all.def(register, "Register", json!({}));
            let members = value(&format!("(add {register})"));
            all.def(
                class,
                "RegisterClass",
                json!({ "RegTypes": [value(ty)], "MemberList": members }),
            );
        }
        for other in [1, 2] {
            let operands = json!({ "OperandNum": 0, "OtherOperandNum": other });
            all.def(&format!("same{other}"), "SDTypeConstraint SDTCisSameAs", operands);
        }
        let constraints = [value("same1"), value("same2")];
        all.def("alike", "SDTypeProfile", json!({ "NumResults": 1, "Constraints": constraints }));
        for (name, opcode) in [
            ("add", "ISD::ADD"),
            ("or", "ISD::OR"),
            ("shl", "ISD::SHL"),
            ("zext", "ISD::ZERO_EXTEND"),
            ("imm", "ISD::Constant"),
            ("tglobaladdr", "ISD::TargetGlobalAddress"),
            ("tconstpool", "ISD::TargetConstantPool"),
            ("mix", "ToyISD::MIX"),
        ] {
            all.def(name, "SDNode", json!({ "Opcode": opcode, "TypeProfile": value("alike") }));
        }
        let code = "return CurDAG->getTargetConstant(N->getZExtValue() / 4, SDLoc(N), MVT::i32);";
        all.def("Quarter", "SDNodeXForm", json!({ "XFormFunction": code }));
        all.def(
            "words",
            "Operand",
            json!({ "Type": value("i32"), "OperandTransform": value("Quarter") }),
        );
        for (name, class, second) in
            [("OP", "GPR", "GPR"), ("OPI", "GPR", "words"), ("VOP", "VR", "VR")]
        {
            let operands = json!({
                "OutOperandList": value(&format!("(outs {class}:$d)")),
                "InOperandList": value(&format!("(ins {class}:$a {second}:$b)")),
            });
            all.def(name, "Instruction", operands);
        }
        all
    }

    pub fn def(&mut self, name: &str, classes: &str, mut fields: Value) -> &mut Self {
        fields["!superclasses"] = Value::from_iter(classes.split_whitespace());
        fields["!locs"] = json!([format!("Toy.td:{}", self.0.len())]);
        self.0.insert(name.to_owned(), fields);
        self
    }

    /// `operands` are the names of its parameters.
    pub fn fragment(&mut self, name: &str, operands: &str, body: &str, code: &str) -> &mut Self {
        let operands =
            String::from_iter(operands.split_whitespace().map(|it| format!(" node:${it}")));
        let fields = json!({
            "Operands": value(&format!("(ops{operands})")),
            "Fragments": [value(body)],
            "PredicateCode": code,
        });
        self.def(name, "PatFrags", fields)
    }

    pub fn pattern(&mut self, source: &str, result: &str) -> &mut Self {
        let fields = json!({ "PatternToMatch": value(source), "ResultInstrs": [value(result)] });
        self.def(&format!("anonymous_{}", self.0.len()), "Pattern", fields)
    }

    pub fn json(&self) -> String {
        let mut instances = std::collections::BTreeMap::<&str, Vec<&str>>::new();
        for (name, record) in &self.0 {
            for class in record["!superclasses"].as_array().unwrap() {
                instances.entry(class.as_str().unwrap()).or_default().push(name);
            }
        }
        let mut all = Value::from(self.0.clone());
        (all["!instanceof"], all["!tablegen_json_version"]) = (json!(instances), json!(1));
        format!("{all:#}")
    }

    pub fn import_to(&self, folder: &Path) -> Result<Summary, ImportError> {
        isel_tablegen::import(self.json().as_bytes(), folder, None)
    }

    /// `supplied` are the items of the user's.
    pub fn import(&self, supplied: &str) -> Imported {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join("src");
        fs::create_dir(&source).unwrap();
        fs::write(source.join("own.rs"), format!("patterns! {{ own: {supplied} }}")).unwrap();
        let summary = self.import_to(folder.path()).unwrap();
        assert_eq!(summary.errors, [""; 0]);
        Imported {
            summary,
            text: fs::read_to_string(source.join("llvm/toy.rs")).unwrap_or_default(),
        }
    }
}

impl Imported {
    #[track_caller]
    pub fn assert_has(&self, text: &str) {
        assert!(self.text.contains(text), "{}{:?}", self.text, self.summary.causes);
    }

    #[track_caller]
    pub fn assert_blocked_by(&self, cause: &str) {
        let causes = Vec::from_iter(self.summary.causes.iter().map(|it| it.0.to_string()));
        assert_eq!(causes, [cause], "{}", self.text);
        assert_eq!(self.summary.imported, 0);
    }
}
