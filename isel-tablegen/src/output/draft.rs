//! The imported target as items, from which those that the pattern compiler refuses are struck.

use super::encodings::Formats;
use super::origins::Origins;
use super::terms::{Fragment, Speller, Uses};
use super::text::SetFile;
use crate::cause::Cause;
use crate::machine::features::FeatureSet;
use crate::machine::transforms::{Input, Transform};
use crate::names::{Names, remark, spelled};
use crate::records::Record;
use crate::translate::Translation;
use crate::translate::term::Form;
use crate::translate::variants::{OperandKind, Variant};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// An item, or a piece of one that can be left out by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    /// No target without it.
    Essential,
    /// A line about registers, by its number.
    Detail(usize),
    Kind(usize),
    Operation(usize),
    Fragment(usize),
    Format(usize),
    Variant(usize),
    Meaning(usize),
    /// That a variant's meaning is its rule too.
    Restatement(usize),
    Encoding(usize),
    Rule(usize),
}

/// Why a part is left out.
#[derive(Clone)]
pub enum Strike {
    Refused(Cause),
    /// With the pattern compiler's words.
    NeverFires(String),
}

struct Meaning {
    text: String,
    uses: Uses,
    /// The rule that says no more than that.
    rule: Option<usize>,
}

pub struct Draft<'a> {
    pub translation: Translation<'a>,
    origins: Origins<'a>,
    operations: Vec<String>,
    fragments: Vec<Fragment>,
    formats: Formats,
    /// The name, the pattern and the uses of each rule.
    rules: Vec<(String, String, Uses)>,
    meanings: Vec<Option<Meaning>>,
    /// The instructions that cannot be declared.
    pub undeclared: Vec<(Record<'a>, Cause)>,
    pub struck: HashMap<Part, Strike>,
}

/// The sets of a draft, and what they need.
pub struct Sets<'a> {
    /// The last has the instructions that nothing names.
    pub files: Vec<SetFile<Part>>,
    pub transforms: Vec<(Record<'a>, Transform)>,
    pub features: FeatureSet,
}

impl<'a> Draft<'a> {
    pub fn new(mut translation: Translation<'a>, origins: Origins<'a>) -> Draft<'a> {
        let Translation { machine, operations, variants, rules, meanings, .. } = &mut translation;
        let (declared, mut undeclared) =
            (BTreeSet::from_iter(variants.all.iter().map(|own| own.instruction)), Vec::new());
        for (index, instruction) in machine.instructions.all.iter().enumerate() {
            if !declared.contains(&index) && !machine.own.declares("inst", instruction.record.name)
            {
                undeclared.extend(
                    variants
                        .plain(index, false, machine)
                        .err()
                        .map(|cause| (instruction.record, cause)),
                );
            }
        }
        let terms = rules.iter().flat_map(|rule| rule.pattern.walk());
        let used = BTreeSet::from_iter(
            terms.filter_map(|term| if let Form::Own(own) = term.form { Some(own) } else { None }),
        );
        let operations = operations.names(|own| used.contains(&own), &mut variants.callees);
        let formats = Formats::new(variants, machine);
        let (fragments, numbers) = Default::default();
        let mut speller = Speller {
            own: machine.own,
            operations: &operations,
            callees: &mut variants.callees,
            fragments,
            numbers,
        };
        let mut names = vec![Names::default(); origins.0.len()];
        let spelled = rules.iter().map(|rule| {
            let mut uses = Uses::default();
            (names[rule.set].fresh(rule.name), speller.pattern(&rule.pattern, &mut uses), uses)
        });
        let spelled = spelled.collect();
        let meaning = |(number, variant): (usize, &Variant)| {
            let &rule = meanings.get(&Variant { zeroes: None, ..variant.clone() })?;
            let mut uses = Uses::default();
            let (text, is_whole) = speller.meaning(
                &rules[rule],
                &operand_names(variant, machine, &formats, number),
                &mut uses,
            )?;
            Some(Meaning {
                text,
                uses,
                rule: (is_whole && variant.zeroes.is_none()).then_some(rule),
            })
        };
        let meanings = variants.all.iter().enumerate().map(meaning).collect();
        let fragments = speller.fragments;
        Draft {
            translation,
            origins,
            operations,
            fragments,
            formats,
            rules: spelled,
            meanings,
            undeclared,
            struck: HashMap::new(),
        }
    }

    fn parts_of(uses: &Uses) -> impl Iterator<Item = Part> {
        uses.operations
            .iter()
            .map(|&own| Part::Operation(own))
            .chain(uses.fragments.iter().map(|&own| Part::Fragment(own)))
    }

    /// Those without which a part cannot stand.
    fn needs(&self, part: Part) -> Vec<Part> {
        let Translation { variants, rules, .. } = &self.translation;
        let kind = |kind: &OperandKind| {
            if let OperandKind::Immediate(own) = kind { Some(Part::Kind(*own)) } else { None }
        };
        match part {
            Part::Variant(own) => variants.all[own].kinds.iter().filter_map(kind).collect(),
            Part::Meaning(own) => {
                self.meanings[own].iter().flat_map(|it| Self::parts_of(&it.uses)).collect()
            }
            Part::Encoding(own) => Vec::from_iter(
                self.formats.encodings[own].as_ref().map(|it| Part::Format(it.format)),
            ),
            Part::Rule(own) => rules[own]
                .variants
                .iter()
                .map(|&it| Part::Variant(it))
                .chain(Self::parts_of(&self.rules[own].2))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Why a part is left out, for its own sake or that of one that it needs.
    pub fn strike_of(&self, part: Part) -> Option<&Strike> {
        self.struck
            .get(&part)
            .or_else(|| self.needs(part).into_iter().find_map(|needed| self.strike_of(needed)))
    }

    fn stands(&self, part: Part) -> bool {
        self.strike_of(part).is_none()
    }

    fn meaning(&self, variant: usize) -> Option<&Meaning> {
        self.meanings[variant].as_ref().filter(|_| self.stands(Part::Meaning(variant)))
    }

    /// The rule that a variant's declaration stands for.
    pub fn restated(&self, variant: usize) -> Option<usize> {
        let rule = self.meaning(variant)?.rule?;
        (self.stands(Part::Restatement(variant)) && self.stands(Part::Rule(rule))).then_some(rule)
    }

    pub fn is_encoded(&self, variant: usize) -> bool {
        self.formats.encodings[variant].is_some() && self.stands(Part::Encoding(variant))
    }

    pub fn has_meaning(&self, variant: usize) -> bool {
        self.meaning(variant).is_some()
    }

    /// Adds a part that stands, and all that it needs.
    fn gather(&self, part: Part, all: &mut BTreeSet<Part>) {
        if self.stands(part) && all.insert(part) {
            let pieces = if let Part::Variant(own) = part {
                vec![Part::Meaning(own), Part::Encoding(own)]
            } else {
                Vec::new()
            };
            let needs = match part {
                Part::Rule(own)
                    if let [only] = self.translation.rules[own].variants[..]
                        && self.restated(only) == Some(own) =>
                {
                    vec![Part::Variant(only)]
                }
                _ => self.needs(part),
            };
            needs.into_iter().chain(pieces).for_each(|needed| self.gather(needed, all));
        }
    }

    fn ranking(&self, rule: usize) -> String {
        let rule = &self.translation.rules[rule];
        let attribute = |word, number| {
            if number == 0 { String::new() } else { format!("#[{word}({number})] ") }
        };
        attribute("priority", rule.priority) + &attribute("prefer", rule.preference)
    }

    fn instruction(&self, number: usize) -> String {
        let Translation { machine, variants, .. } = &self.translation;
        let (variant, name) = (&variants.all[number], &variants.names[number]);
        let opcode = machine.instructions.all[variant.instruction].record.name;
        let names = operand_names(variant, machine, &self.formats, number);
        let encoding = self.formats.encodings[number]
            .as_ref()
            .filter(|_| self.is_encoded(number))
            .map(|encoding| {
                let operands = String::from_iter(
                    encoding.operands.iter().map(|&own| format!(", {}", names[own])),
                );
                format!(
                    " encodes {}({:#010x}{operands})",
                    self.formats.all[encoding.format].0, encoding.opcode
                )
            });
        let (meaning, restated) = (self.meaning(number), self.restated(number));
        format!(
            "{}{}inst {name}{}{}{}{};",
            variant.attributes(machine, meaning.is_some()),
            restated.map_or(String::new(), |rule| self.ranking(rule)),
            if name == opcode { String::new() } else { format!(" as {}", spelled(opcode)) },
            variant.signature(machine, &variants.kinds, &names, encoding.is_some()),
            meaning.map_or(String::new(), |it| format!(
                " {} {}",
                if restated.is_some() { "=" } else { "means" },
                it.text
            )),
            encoding.unwrap_or_default(),
        )
    }

    pub fn rule(&self, number: usize) -> String {
        let (rule, (name, pattern, _)) = (&self.translation.rules[number], &self.rules[number]);
        let guard = if rule.guards.is_empty() {
            String::new()
        } else {
            format!(" if {}", rule.guards.join(" && "))
        };
        let features = self.translation.machine.features.attribute(&rule.features);
        format!(
            "{features}{}rule {name}: {pattern}{guard} => {};",
            self.ranking(number),
            rule.result
        )
    }

    /// What has no place in LLVM's files of its own.
    fn declaration(&self, part: Part) -> Option<String> {
        match part {
            Part::Kind(own) => Some(&self.translation.variants.kinds[own])
                .filter(|it| !it.is_supplied)
                .map(|it| it.item()),
            Part::Operation(own) => {
                Some(self.translation.operations.all[own].item(&self.operations[own]))
            }
            Part::Fragment(own) => Some(self.fragments[own].item.clone()),
            Part::Format(own) => Some(self.formats.all[own].1.clone()),
            _ => None,
        }
    }

    pub fn sets(&self) -> Sets<'a> {
        let Translation { machine, variants, rules, fates, .. } = &self.translation;
        let (mut needed, mut features, mut transforms) =
            (BTreeSet::new(), FeatureSet::new(), Vec::new());
        (0..rules.len()).for_each(|rule| self.gather(Part::Rule(rule), &mut needed));
        let named =
            (0..variants.all.len()).filter(|&own| machine.own.mentions(&variants.names[own]));
        named.for_each(|own| self.gather(Part::Variant(own), &mut needed));
        let named = (0..variants.kinds.len())
            .filter(|&own| machine.own.mentions(&variants.kinds[own].name));
        named.for_each(|own| self.gather(Part::Kind(own), &mut needed));
        let named = (0..self.formats.all.len())
            .filter(|&own| machine.own.mentions(&self.formats.all[own].0));
        named.for_each(|own| self.gather(Part::Format(own), &mut needed));
        let (mut all, mut declared) = (needed.clone(), BTreeSet::new());
        declared.extend(needed.iter().filter_map(|part| {
            if let Part::Variant(own) = part { Some(variants.all[*own].instruction) } else { None }
        }));
        for (number, variant) in variants.all.iter().enumerate() {
            if self.stands(Part::Variant(number)) && declared.insert(variant.instruction) {
                self.gather(Part::Variant(number), &mut all);
            }
        }

        let mut operands = SetFile::new("operands", "The kinds of immediates, and the fragments.");
        let mut operations = SetFile::new(
            "operations",
            "The intrinsics, and the nodes that are no generic operations.",
        );
        let mut formats = SetFile::new(
            "formats",
            "The formats of instructions. `op` has the fixed bits, in their places.",
        );
        let mut spare = SetFile::new(
            "spare",
            "The instructions that nothing names. The target does not include this file.",
        );
        let mut placed = BTreeMap::new();
        for &part in &all {
            let record = match part {
                Part::Variant(own) => {
                    features.extend(variants.all[own].features(machine));
                    machine.instructions.all[variants.all[own].instruction].record
                }
                Part::Rule(own) => {
                    features.extend(&rules[own].features);
                    transforms.extend(&rules[own].transforms);
                    fates[rules[own].origin].record
                }
                _ => {
                    let file = match part {
                        _ if !needed.contains(&part) => &mut spare,
                        Part::Operation(_) => &mut operations,
                        Part::Format(_) => &mut formats,
                        _ => &mut operands,
                    };
                    self.declaration(part).into_iter().for_each(|item| file.add(part, &item));
                    transforms.extend(if let Part::Kind(own) = part {
                        variants.kinds[own].transform
                    } else {
                        None
                    });
                    continue;
                }
            };
            // Rules keep their order, also where a declaration stands for one.
            let rule = match part {
                Part::Rule(own)
                    if rules[own].variants.len() == 1
                        && self.restated(rules[own].variants[0]) == Some(own) =>
                {
                    continue;
                }
                Part::Rule(own) => Some(own),
                Part::Variant(own) => self.restated(own),
                _ => None,
            };
            placed.insert((record.place(), rule, part), record);
        }
        let title = |file: &str| format!("The instructions and patterns of `{}`.", remark(file));
        let mut files = Vec::from_iter(
            self.origins.0.iter().map(|it| SetFile::new(&it.name, &title(it.start.0))),
        );
        let mut last_place = None;
        for ((place, _, part), record) in placed {
            let file = if needed.contains(&part) {
                &mut files[self.origins.set_of(record)]
            } else {
                &mut spare
            };
            if last_place.replace((place, needed.contains(&part)))
                != Some((place, needed.contains(&part)))
            {
                file.blank(part);
            }
            match part {
                Part::Variant(own) => file
                    .add(part, &format!("// {}\n{}", spell_place(record), self.instruction(own))),
                Part::Rule(own) => {
                    file.add(part, &format!("// {}\n{}", spell_place(record), self.rule(own)))
                }
                _ => {}
            }
        }
        transforms.sort_by_key(|own: &Record| own.name);
        transforms.dedup();
        let transforms = Vec::from_iter(
            transforms
                .into_iter()
                .filter_map(|it| Some((it, machine.transforms.get(it).ok()?.clone()))),
        );
        for (_, transform) in &transforms {
            if let Input::Cpu(read) = &transform.input {
                features.extend(read);
            }
        }
        machine.registers.classes.iter().for_each(|class| features.extend(&class.features));
        let mut first =
            vec![self.features(&features), self.registers(), operands, operations, formats];
        first.append(&mut files);
        first.retain(|file| !file.body.is_empty());
        first.push(spare);
        Sets { files: first, transforms, features }
    }

    fn features(&self, used: &FeatureSet) -> SetFile<Part> {
        let machine = &self.translation.machine;
        let mut file = SetFile::new(
            "features",
            "The features and the CPUs. A predicate that is no feature has its C++ beside it.",
        );
        machine
            .features
            .items(used, machine.own)
            .iter()
            .for_each(|item| file.add(Part::Essential, item));
        file
    }

    fn registers(&self) -> SetFile<Part> {
        let machine = &self.translation.machine;
        let mut file = SetFile::new("registers", "The registers and their classes.");
        for (&space, ty) in &machine.facts.pointers {
            if machine.own.pointers.iter().all(|own| own.0 != space as i128) {
                file.add(Part::Essential, &format!("pointer {space}: {ty};"));
            }
        }
        if machine.own.boolean.is_none() {
            file.add(Part::Essential, &format!("boolean {};", machine.facts.boolean));
        }
        file.blank(Part::Essential);
        let (essential, details) = super::registers::items(machine);
        essential.iter().for_each(|item| file.add(Part::Essential, item));
        file.blank(Part::Essential);
        let details = details.iter().zip((0..).map(Part::Detail));
        details
            .filter(|detail| self.stands(detail.1))
            .for_each(|(item, part)| file.add(part, item));
        file
    }
}

/// Those that an encoding leaves out start with `_`.
fn operand_names(
    variant: &Variant,
    machine: &crate::machine::Machine,
    formats: &Formats,
    number: usize,
) -> Vec<String> {
    let mut names = variant.operand_names(machine);
    let (Some(encoding), instruction) =
        (&formats.encodings[number], &machine.instructions.all[variant.instruction])
    else {
        return names;
    };
    for (position, name) in names.iter_mut().enumerate().take(variant.kinds.len()) {
        let twins = instruction.ties.iter().filter(|tie| tie.0 == position || tie.1 == position);
        let is_encoded = twins
            .flat_map(|tie| [tie.0, tie.1])
            .chain([position])
            .any(|own| encoding.operands.contains(&own));
        if !is_encoded {
            name.insert(0, '_');
        }
    }
    names
}

/// The outermost `def` or `defm`, and then the innermost.
pub fn spell_place(record: Record) -> String {
    let ((file, line), inner) = (record.place(), record.places().next());
    remark(&match inner.filter(|&inner| inner != (file, line)) {
        Some((other, inner)) if other == file => format!("{file}:{line}, from line {inner}"),
        Some((other, inner)) => format!("{file}:{line}, from {other}:{inner}"),
        None => format!("{file}:{line}"),
    })
}
