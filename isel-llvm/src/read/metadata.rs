//! Nodes of metadata. They stay in the text, go by where they start, and are read when asked for.

use super::{Lexer, unescape};
use crate::error::{Fault, Offset, Result, shown};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::borrow::Cow;

/// Where each numbered node starts.
#[derive(Default)]
pub struct NodeTable {
    /// Compilers number them in order.
    first: Vec<Offset>,
    others: FxHashMap<u32, Offset>,
}

impl NodeTable {
    /// Says whether the number is new.
    pub fn define(&mut self, number: u32, at: Offset) -> bool {
        if self.get(number).is_some() {
            return false;
        } else if number as usize == self.first.len() {
            self.first.push(at);
        } else {
            self.others.insert(number, at);
        }
        true
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<Offset> {
        self.first.get(number as usize).or_else(|| self.others.get(&number)).copied()
    }

    /// Moves past `!7`, and gives where that node starts.
    #[inline]
    pub fn follow(&self, lexer: &mut Lexer) -> Result<Offset> {
        let (at, number) = (lexer.at(), lexer.number(1)?);
        self.get(number)
            .ok_or_else(|| Fault::new(at, format!("the metadata `!{number}` is not defined")))
    }
}

#[derive(Clone, Copy)]
pub struct Metadata<'a> {
    pub text: &'a [u8],
    pub table: &'a NodeTable,
}

/// One with named fields, such as `!DIFile(filename: "a.c")`.
pub struct Node<'a> {
    metadata: Metadata<'a>,
    pub at: Offset,
    pub kind: &'a [u8],
    fields: SmallVec<[(&'a [u8], Offset); 16]>,
}

/// Moves to the comma or the bracket after a value.
pub fn skip_value(lexer: &mut Lexer) -> Result<()> {
    loop {
        match lexer.peek() {
            b',' | b')' | b'}' => return Ok(()),
            b'(' | b'{' | b'[' | b'<' => _ = lexer.skip_group()?,
            _ => lexer.skip_token()?,
        }
    }
}

impl<'a> Metadata<'a> {
    pub fn lexer(self, at: Offset) -> Lexer<'a> {
        Lexer::new(self.text, at)
    }

    /// The node that is named or spelled out here, unless this is `null` or a constant.
    #[inline]
    pub fn referent(self, at: Offset) -> Result<Option<Offset>> {
        let mut lexer = self.lexer(at);
        lexer.eat_word("distinct");
        match (lexer.peek(), lexer.peek_second()) {
            (b'!', b'0'..=b'9') => self.table.follow(&mut lexer).map(Some),
            (first, second) => Ok((first == b'!' && second != b'"').then(|| lexer.at())),
        }
    }

    /// Where each member of `!{...}` starts.
    pub fn members(self, at: Offset) -> Result<Vec<Offset>> {
        let (mut lexer, mut members) = (self.lexer(at), Vec::new());
        lexer.expect(b'!')?;
        lexer.expect(b'{')?;
        while !lexer.eat(b'}') {
            if !members.is_empty() {
                lexer.expect(b',')?;
            }
            members.push(lexer.at());
            skip_value(&mut lexer)?;
        }
        Ok(members)
    }

    /// What `!"text"` says, if that stands here.
    pub fn string(self, at: Offset) -> Option<&'a [u8]> {
        let mut lexer = self.lexer(at);
        lexer.eat(b'!').then(|| lexer.string().ok())?
    }

    pub fn node(self, at: Offset) -> Result<Node<'a>> {
        let mut lexer = self.lexer(at);
        lexer.expect(b'!')?;
        let mut node = Node { metadata: self, at, kind: lexer.word(), fields: SmallVec::new() };
        lexer.expect(b'(')?;
        while !lexer.eat(b')') {
            if !node.fields.is_empty() {
                lexer.expect(b',')?;
            }
            let key = lexer.word();
            lexer.expect(b':')?;
            node.fields.push((key, lexer.at()));
            skip_value(&mut lexer)?;
        }
        Ok(node)
    }

    /// The same, for one that must be of this kind.
    pub fn node_of(self, kind: &str, at: Offset) -> Result<Node<'a>> {
        let node = self.node(at)?;
        if node.kind == kind.as_bytes() { Ok(node) } else { Err(node.misplaced(kind)) }
    }
}

impl<'a> Node<'a> {
    #[cold]
    pub fn misplaced(&self, wanted: &str) -> Fault {
        Fault::new(self.at, format!("expected `{wanted}`, found `{}`", shown(self.kind)))
    }

    /// Where its value starts.
    #[inline]
    pub fn field(&self, key: &str) -> Option<Offset> {
        self.fields.iter().find(|field| field.0 == key.as_bytes()).map(|field| field.1)
    }

    #[inline]
    pub fn word(&self, key: &str) -> &'a [u8] {
        self.field(key).map_or(&[], |at| self.metadata.lexer(at).peek_word())
    }

    pub fn is(&self, key: &str) -> bool {
        self.word(key) == b"true"
    }

    /// Zero if it has no such field.
    #[inline]
    pub fn number<T: TryFrom<u64> + Default>(&self, key: &str) -> Result<T> {
        self.field(key).map_or(Ok(T::default()), |at| self.metadata.lexer(at).number(0))
    }

    /// Empty if it has no such field.
    pub fn text(&self, key: &str) -> Result<Cow<'a, [u8]>> {
        let raw = self.field(key).map(|at| self.metadata.lexer(at).string()).transpose()?;
        let text = unescape(raw.unwrap_or_default());
        if text.contains(&0) {
            Err(Fault::new(self.at, "a name cannot hold a null byte"))
        } else {
            Ok(text)
        }
    }

    #[inline]
    pub fn link(&self, key: &str) -> Result<Option<Offset>> {
        self.field(key).map_or(Ok(None), |at| self.metadata.referent(at))
    }

    #[inline]
    pub fn required_link(&self, key: &str) -> Result<Offset> {
        self.link(key)?.ok_or_else(|| Fault::new(self.at, format!("the metadata has no `{key}`")))
    }

    /// The members of the list that a field names. Each may be `null`.
    pub fn list(&self, key: &str) -> Result<Vec<Option<Offset>>> {
        let members = self.link(key)?.map_or(Ok(Vec::new()), |at| self.metadata.members(at))?;
        members.into_iter().map(|at| self.metadata.referent(at)).collect()
    }

    /// The words of `first | second`.
    pub fn flags(&self, key: &str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut rest = self.field(key).map(|at| self.metadata.lexer(at));
        std::iter::from_fn(move || {
            let mut lexer = rest.take()?;
            let word = lexer.word();
            rest = lexer.eat(b'|').then_some(lexer);
            Some(word)
        })
    }

    pub fn has_flag(&self, key: &str, flag: &str) -> bool {
        self.flags(key).any(|word| word == flag.as_bytes())
    }
}
