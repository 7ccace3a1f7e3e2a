//! What stands around a symbol's name, besides its type and its attributes.

use super::Lexer;
use crate::error::{Offset, Result};
use crate::types::Ty;
use isel_core::ThreadModel;
use std::ops::Range;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Linkage {
    /// None is stated.
    #[default]
    Global,
    External,
    ExternWeak,
    AvailableExternally,
    /// `weak`, `linkonce` and their kin.
    Replaceable,
    Common,
    Appending,
    Internal,
    Private,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

/// What the second pass needs of a symbol, and what an object does.
#[derive(Default)]
pub struct Details {
    pub at: Offset,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub is_local: bool,
    pub is_constant: bool,
    pub is_ifunc: bool,
    pub has_unnamed_address: bool,
    pub(super) has_prologue: bool,
    /// The number of the metadata that gives its address.
    pub(super) absolute: Option<u32>,
    /// The most general model that its declaration allows.
    pub thread_model: Option<ThreadModel>,
    /// Where the declaration says so.
    pub(super) thread_words: Range<Offset>,
    /// It lies in the thread-local storage of the module that uses it.
    pub is_local_dynamic: bool,
    /// The type of a variable, and that of an alias.
    pub ty: Option<Ty>,
    pub aliased: Option<Ty>,
    pub align: Option<u32>,
    /// Its initializer, what it is an alias of, or the constants in a function's header.
    pub constants: Vec<(Ty, Range<Offset>)>,
    /// Where its attributes start.
    pub attributes: Offset,
    /// Where the words `section` and `comdat` end.
    pub section: Option<Offset>,
    pub comdat: Option<Offset>,
    /// Where the routine is named.
    pub personality: Option<Offset>,
    /// Where its `!dbg`, `!associated` and `!func_sanitize` name their nodes.
    pub subprogram: Option<Offset>,
    pub associated: Option<Offset>,
    pub signature: Option<Offset>,
    /// Where a property or an attachment starts on which only `llc` acts.
    pub left_to_llc: Option<Offset>,
}

impl Details {
    /// Reads linkage, visibility and the like.
    pub(super) fn read_qualifiers(&mut self, lexer: &mut Lexer) -> Result<()> {
        loop {
            let mut ahead = *lexer;
            match ahead.word() {
                b"private" => self.linkage = Linkage::Private,
                b"internal" => self.linkage = Linkage::Internal,
                b"external" => self.linkage = Linkage::External,
                b"extern_weak" => self.linkage = Linkage::ExternWeak,
                b"available_externally" => self.linkage = Linkage::AvailableExternally,
                b"linkonce" | b"linkonce_odr" | b"weak" | b"weak_odr" => {
                    self.linkage = Linkage::Replaceable
                }
                b"common" => self.linkage = Linkage::Common,
                b"appending" => self.linkage = Linkage::Appending,
                b"dso_local" => self.is_local = true,
                b"hidden" => self.visibility = Visibility::Hidden,
                b"protected" => self.visibility = Visibility::Protected,
                b"thread_local" => {
                    self.read_thread_model(&mut ahead)?;
                    self.thread_words = lexer.at()..ahead.at();
                }
                b"unnamed_addr" => self.has_unnamed_address = true,
                b"dso_preemptable"
                | b"default"
                | b"dllimport"
                | b"dllexport"
                | b"local_unnamed_addr" => {}
                _ => break,
            }
            *lexer = ahead;
        }
        self.is_local |= self.is_internal()
            || (self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak);
        Ok(())
    }

    pub fn is_internal(&self) -> bool {
        matches!(self.linkage, Linkage::Internal | Linkage::Private)
    }

    fn read_thread_model(&mut self, lexer: &mut Lexer) -> Result<()> {
        self.thread_model = Some(ThreadModel::Dynamic);
        if !lexer.eat(b'(') {
            return Ok(());
        }
        let start = *lexer;
        match lexer.word() {
            b"localdynamic" => self.is_local_dynamic = true,
            b"initialexec" => self.thread_model = Some(ThreadModel::InitialExec),
            b"localexec" => self.thread_model = Some(ThreadModel::LocalExec),
            _ => return Err(start.unexpected("a model of thread-local storage")),
        }
        lexer.expect(b')')
    }
}
