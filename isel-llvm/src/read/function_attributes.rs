//! The attributes of functions, calls and variables.

use super::attributes::string_attribute;
use super::{Lexer, unescape};
use crate::error::{Fault, Offset, Result, shown};
use crate::known::{Objection, judge, judge_honoured};
use bitflags::bitflags;
use isel_core::__private::{Features, Topic};
use isel_core::Target;
use rustc_hash::FxHashMap;

bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct FunctionFlags: u32 {
        const COLD = 1;
        const RETURNS_TWICE = 1 << 1;
        const NO_TAIL_CALLS = 1 << 2;
        const NO_JUMP_TABLES = 1 << 3;
        const BRANCH_TARGETS = 1 << 4;
        const PROBES_STACK = 1 << 5;
        const SSP = 1 << 6;
        const SSP_STRONG = 1 << 7;
        const SSP_REQUIRED = 1 << 8;
        const ANY_SSP = Self::SSP.bits() | Self::SSP_STRONG.bits() | Self::SSP_REQUIRED.bits();
        const NO_RETURN = 1 << 9;
        const RARELY_CALLED = Self::COLD.bits() | Self::NO_RETURN.bits();
        const NO_UNWIND = 1 << 10;
        const HOT = 1 << 11;
        const NO_MERGE = 1 << 12;
        const NO_IMPLICIT_FLOAT = 1 << 13;
        const NON_LAZY_BIND = 1 << 14;
        const UNTRACKED = 1 << 15;
        const INSTRUMENTED = 1 << 16;
        /// No attribute says so, but an intrinsic.
        const READS_RETURN_ADDRESS = 1 << 17;
    }
}

pub type AttributeGroups<'a> = FxHashMap<u32, FunctionAttributes<'a>>;

#[derive(Clone, Copy, Default)]
pub struct FunctionAttributes<'a> {
    pub flags: FunctionFlags,
    pub cpu: Option<&'a [u8]>,
    pub features: Option<&'a [u8]>,
    /// The target's features that they turn on.
    pub enabled: Features,
    /// The size from which `ssp` guards an array.
    pub guarded_size: Option<u64>,
    pub probe_size: Option<u32>,
    /// What a trap calls in place of the instruction.
    pub trap_function: Option<Stated>,
    /// Calling it is an error, or deserves a warning.
    pub dont_call_error: Option<Stated>,
    pub dont_call_warning: Option<Stated>,
    /// An attribute that is refused on a definition.
    pub refused: Option<Stated>,
    /// One that may also change how the function is called.
    pub refused_in_calls: Option<Stated>,
    /// Where a group starts and ends.
    pub text: (Offset, Offset),
}

/// Where an attribute stands that is seldom needed, and so read again.
#[derive(Clone, Copy)]
pub struct Stated(Offset);

impl Stated {
    /// Its value, without escapes.
    pub fn value(self, text: &[u8]) -> Result<Vec<u8>> {
        key_and_value(&mut Lexer::new(text, self.0)).map(|(_, value)| unescape(value).into_owned())
    }

    /// The error for an attribute that is refused, on what stands at `at`.
    #[cold]
    pub fn refusal(self, at: Offset, text: &[u8], target: &Target) -> Fault {
        let (key, value) = key_and_value(&mut Lexer::new(text, self.0)).unwrap_or_default();
        let (key, value) = (shown(key), shown(value));
        let objection = judge(target, Topic::Attributes, &key, &value).err();
        objection.unwrap_or(Objection::Unknown).fault(
            at,
            format_args!("the attribute `{key}`"),
            target,
        )
    }
}

/// Outside a group, only these words are attributes: any other starts what follows them.
const KEYWORDS: &str = "alignstack allockind allocsize alwaysinline argmemonly builtin cold \
    convergent coro_elide_safe coro_only_destroy_when_complete hybrid_patchable inaccessiblememonly \
    inaccessiblemem_or_argmemonly sanitize_alloc_token sanitize_numerical_stability \
    sanitize_realtime sanitize_realtime_blocking sanitize_type \
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot inlinehint jumptable memory minsize \
    mustprogress naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource \
    noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone \
    noreturn nosanitize_bounds nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug \
    optforfuzzing optnone optsize presplitcoroutine readnone readonly returns_twice safestack \
    sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread \
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong \
    strictfp uwtable vscale_range willreturn writeonly";

impl<'a> FunctionAttributes<'a> {
    /// Reads what follows the parameters of a function, the arguments of a call, or a variable.
    /// Without the groups and the target, it only checks the syntax.
    #[inline]
    pub fn parse(
        lexer: &mut Lexer<'a>,
        known: Option<(&AttributeGroups<'a>, &Target)>,
    ) -> Result<Self> {
        let mut attributes = FunctionAttributes::default();
        loop {
            match lexer.peek() {
                b'#' if lexer.peek_second().is_ascii_digit() => {
                    let (at, number) = (lexer.at(), lexer.number(1)?);
                    if let Some((groups, _)) = known {
                        attributes.merge(groups.get(&number).ok_or_else(|| {
                            Fault::new(at, format!("the attribute group #{number} is not defined"))
                        })?);
                    }
                }
                b'"' | b'a'..=b'z' if starts_attribute(*lexer) => {
                    attributes.parse_one(lexer, known.map(|known| known.1))?
                }
                _ => return Ok(attributes),
            }
        }
    }

    /// Reads `{ ... }`.
    pub fn parse_group(&mut self, lexer: &mut Lexer<'a>, target: Option<&Target>) -> Result<()> {
        lexer.expect(b'{')?;
        let start = lexer.at();
        while !lexer.eat(b'}') {
            self.parse_one(lexer, target)?;
            self.text = (start, lexer.at());
        }
        Ok(())
    }

    fn merge(&mut self, later: &Self) {
        self.flags |= later.flags;
        self.enabled |= later.enabled;
        self.cpu = later.cpu.or(self.cpu);
        self.features = later.features.or(self.features);
        self.guarded_size = later.guarded_size.or(self.guarded_size);
        self.probe_size = later.probe_size.or(self.probe_size);
        self.trap_function = later.trap_function.or(self.trap_function);
        self.dont_call_error = later.dont_call_error.or(self.dont_call_error);
        self.dont_call_warning = later.dont_call_warning.or(self.dont_call_warning);
        self.refused = self.refused.or(later.refused);
        self.refused_in_calls = self.refused_in_calls.or(later.refused_in_calls);
    }

    fn parse_one(&mut self, lexer: &mut Lexer<'a>, target: Option<&Target>) -> Result<()> {
        let (stated, (key, value)) = (Stated(lexer.at()), key_and_value(lexer)?);
        let Some(target) = target else { return Ok(()) };
        let judge = if self.honour(stated, key, value) { judge_honoured } else { judge };
        let [key, value] = [key, value].map(String::from_utf8_lossy);
        match judge(target, Topic::Attributes, &key, &value) {
            Ok(features) => self.enabled |= features,
            Err(objection) => {
                self.refused.get_or_insert(stated);
                if !matches!(objection, Objection::General(_)) {
                    self.refused_in_calls.get_or_insert(stated);
                }
            }
        }
        Ok(())
    }

    /// Says whether the reader knows the attribute by itself.
    fn honour(&mut self, stated: Stated, key: &[u8], value: &'a [u8]) -> bool {
        match key {
            _ if let Some(flag) = flag_named(key) => self.flags.set(flag, value != b"false"),
            b"target-cpu" => self.cpu = Some(value),
            b"target-features" => self.features = Some(value),
            b"stack-protector-buffer-size" => {
                self.guarded_size = Lexer::new(value, 0).eat_digits(0)
            }
            b"stack-probe-size" => {
                self.probe_size = Lexer::new(value, 0)
                    .eat_digits(0)
                    .map(|bytes| bytes.try_into().unwrap_or(u32::MAX))
            }
            b"trap-func-name" => self.trap_function = Some(stated).filter(|_| !value.is_empty()),
            b"dontcall-error" => self.dont_call_error = Some(stated),
            b"dontcall-warn" => self.dont_call_warning = Some(stated),
            _ => return false,
        }
        true
    }
}

fn flag_named(key: &[u8]) -> Option<FunctionFlags> {
    Some(match key {
        b"branch-target-enforcement" => FunctionFlags::BRANCH_TARGETS,
        b"cold" => FunctionFlags::COLD,
        b"disable-tail-calls" => FunctionFlags::NO_TAIL_CALLS,
        b"hot" => FunctionFlags::HOT,
        b"instrument-function-entry"
        | b"instrument-function-entry-inlined"
        | b"instrument-function-exit"
        | b"instrument-function-exit-inlined" => FunctionFlags::INSTRUMENTED,
        b"no-jump-tables" => FunctionFlags::NO_JUMP_TABLES,
        b"nocf_check" => FunctionFlags::UNTRACKED,
        b"noimplicitfloat" => FunctionFlags::NO_IMPLICIT_FLOAT,
        b"nomerge" => FunctionFlags::NO_MERGE,
        b"nonlazybind" => FunctionFlags::NON_LAZY_BIND,
        b"noreturn" => FunctionFlags::NO_RETURN,
        b"nounwind" => FunctionFlags::NO_UNWIND,
        b"probe-stack" => FunctionFlags::PROBES_STACK,
        b"returns_twice" => FunctionFlags::RETURNS_TWICE,
        b"ssp" => FunctionFlags::SSP,
        b"sspreq" => FunctionFlags::SSP_REQUIRED,
        b"sspstrong" => FunctionFlags::SSP_STRONG,
        _ => return None,
    })
}

/// Only a string has a value. The arguments of other attributes are passed over.
fn key_and_value<'a>(lexer: &mut Lexer<'a>) -> Result<(&'a [u8], &'a [u8])> {
    let attribute = match lexer.peek() {
        b'"' => string_attribute(lexer)?,
        b'a'..=b'z' => (lexer.word(), &[][..]),
        _ => return Err(lexer.unexpected("an attribute")),
    };
    if lexer.peek() == b'(' {
        lexer.skip_group()?;
    } else if lexer.eat(b'=') {
        lexer.number::<u64>(0)?;
    }
    Ok(attribute)
}

/// Reads attributes that are known to be well formed, and those of their groups. The value of a
/// word is what stands in its parentheses.
pub fn each_attribute<'a>(
    mut lexer: Lexer<'a>,
    text: &'a [u8],
    groups: &AttributeGroups,
    visit: &mut dyn FnMut(&'a [u8], &'a [u8]) -> Result<()>,
) -> Result<()> {
    let mut one = |lexer: &mut Lexer<'a>| {
        let (mut ahead, (key, value)) = (*lexer, key_and_value(lexer)?);
        let has_argument = !ahead.word().is_empty() && (ahead.eat(b'(') || ahead.eat(b'='));
        visit(key, if has_argument { ahead.word() } else { value })
    };
    loop {
        if lexer.peek() == b'#' && lexer.peek_second().is_ascii_digit() {
            let (start, end) = groups.get(&lexer.number(1)?).map_or((0, 0), |group| group.text);
            let mut inner = Lexer::new(text, start);
            while inner.at() < end && inner.peek() != b'}' {
                one(&mut inner)?;
            }
        } else if matches!(lexer.peek(), b'"' | b'a'..=b'z') && starts_attribute(lexer) {
            one(&mut lexer)?;
        } else {
            return Ok(());
        }
    }
}

fn starts_attribute(mut lexer: Lexer) -> bool {
    let is_attribute = match lexer.word() {
        [] => lexer.string().is_ok(),
        // The usual next instructions need no search.
        b"br" | b"store" | b"call" | b"tail" | b"ret" | b"switch" | b"unreachable" => false,
        word => KEYWORDS.split(' ').any(|keyword| keyword.as_bytes() == word),
    };
    is_attribute && lexer.peek() != b':'
}
