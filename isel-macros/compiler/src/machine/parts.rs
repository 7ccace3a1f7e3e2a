//! The parts that a class has without listing them.

use super::Machine;
use crate::syntax::Name;

impl Machine<'_> {
    pub(super) fn derive_parts(&mut self) {
        self.inherit_parts();
        let mut narrow_first: Vec<usize> = (0..self.classes.len()).collect();
        narrow_first.sort_by_key(|&class| self.classes[class].bits);
        narrow_first.into_iter().for_each(|class| self.nest_parts(class));
        self.inherit_parts();
    }

    fn is_subclass(&self, inner: usize, outer: usize) -> bool {
        let (own, other) = (&self.classes[inner], &self.classes[outer]);
        own.bits == other.bits && !own.registers.is_empty() && other.subclasses.contains(&inner)
    }

    /// A register keeps its parts when a use narrows its class.
    fn inherit_parts(&mut self) {
        for inner in 0..self.classes.len() {
            for outer in 0..self.classes.len() {
                if inner == outer || !self.is_subclass(inner, outer) {
                    continue;
                }
                let named = self.classes[outer].named;
                for (position, part) in self.classes[outer].parts.clone().into_iter().enumerate() {
                    let class = &mut self.classes.values[inner];
                    match class.parts.iter().position(|own| own.0 == part.0) {
                        None => class.add_part(part, position < named),
                        Some(own) if own >= class.named && position < named => {
                            let own = class.parts.remove(own);
                            class.add_part(own, true);
                        }
                        Some(_) => {}
                    }
                }
            }
        }
    }

    /// A part of a part is a part, unless another already has its bits.
    fn nest_parts(&mut self, whole: usize) {
        let class = &self.classes[whole];
        let mut taken: std::collections::HashSet<_> =
            class.parts.iter().map(|part| self.subregs[part.0].clone()).collect();
        let mut containers = class.named_parts().to_vec();
        containers.retain(|part| self.classes[part.1].bits < class.bits);
        for (outer, container) in containers {
            for (inner, part) in self.classes[container].parts.clone() {
                let (start, bits) = (self.subregs[outer].start, &self.subregs[inner]);
                let bits = start + bits.start..start + bits.end;
                if !taken.insert(bits.clone()) {
                    continue;
                }
                let text =
                    format!("{}_then_{}", self.subregs.name(outer), self.subregs.name(inner));
                let name = Name { text, span: self.classes.names[whole].span };
                // The target may have given this name to other bits. Then it has no such part.
                if let Ok(subreg) = self.subreg_of(&name, bits) {
                    self.classes.values[whole].add_part((subreg, part), false);
                }
            }
        }
    }

    /// How many registers a value in this class takes up: one, unless it has parts side by side.
    pub fn lanes(&self, class: usize) -> u32 {
        let alike = (0..self.classes.len())
            .filter(|&other| other == class || self.is_subclass(other, class));
        let upper_parts = alike.flat_map(|other| &self.classes[other].parts).filter(|part| {
            let bits = &self.subregs[part.0];
            bits.start == bits.len() as u32
        });
        let narrowest = upper_parts.map(|part| self.classes[part.1].bits).min();
        narrowest.map_or(1, |width| self.classes[class].bits / width)
    }
}
