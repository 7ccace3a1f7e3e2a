//! The C++ predicates on nodes that say what a pattern of isel's can say too.

use crate::cpp::syntax::tokens;
use crate::machine::immediates::code_of;
use crate::records::Record;
use Asked::*;

#[derive(Clone, Copy)]
pub enum Asked {
    /// It only bears on cost, which isel's core weighs by itself.
    Nothing,
    Attribute(&'static str),
    /// An `add`, or an `or` without common bits.
    Sum,
    Aligned,
    Memory(&'static str),
    Indexed,
    Space(u16),
}

/// Conditions, without spaces, and with `M` for the node as some kind of access.
const CONDITIONS: &[(&str, Asked)] = &[
    ("true", Nothing),
    ("N->hasOneUse()", Nothing),
    ("hasOneUse(N)", Nothing),
    ("Op.hasOneUse()", Nothing),
    ("SDValue(N,0).hasOneUse()", Nothing),
    ("hasNoVMLxHazardUse(N)", Nothing),
    ("N->isDivergent()", Attribute("divergent")),
    ("!N->isDivergent()", Attribute("uniform")),
    ("N->getFlags().hasNoSignedWrap()", Attribute("nsw")),
    ("N->getFlags().hasNoUnsignedWrap()", Attribute("nuw")),
    ("N->getFlags().hasDisjoint()", Attribute("disjoint")),
    ("N->getFlags().hasNoNaNs()", Attribute("nnan")),
    ("N->getFlags().hasNoSignedZeros()", Attribute("nsz")),
    ("N->getFlags().hasAllowContract()", Attribute("contract")),
    ("isOrEquivalentToAdd(N)", Attribute("disjoint")),
    ("CurDAG->isBaseWithConstantOffset(SDValue(N,0))", Sum),
    ("CurDAG->haveNoCommonBitsSet(N->getOperand(0),N->getOperand(1))", Attribute("disjoint")),
    ("isAlignedMemNode(M)", Aligned),
    ("M->getMemoryVT()==MVT::i8", Memory("i8")),
    ("M->getMemoryVT()==MVT::i16", Memory("i16")),
    ("M->getMemoryVT()==MVT::i32", Memory("i32")),
    ("M->getMemoryVT()==MVT::i64", Memory("i64")),
    ("ChkMemSDNodeAddressSpace(N,llvm::ADDRESS_SPACE_GENERIC)", Space(0)),
    ("ChkMemSDNodeAddressSpace(N,llvm::ADDRESS_SPACE_GLOBAL)", Space(1)),
    ("ChkMemSDNodeAddressSpace(N,llvm::ADDRESS_SPACE_SHARED)", Space(3)),
];

/// Whole bodies, likewise.
const BODIES: &[(&str, Asked)] = &[
    (
        "if(auto*N1C=dyn_cast<ConstantSDNode>(N->getOperand(1)))returnN1C->hasOneUse();returnfalse;",
        Nothing,
    ),
    ("if(N->getOpcode()==ISD::ADD)returntrue;returnCurDAG->isADDLike(SDValue(N,0));", Sum),
    ("LoadSDNode*Ld=M;returnLd->getAlign()>=Ld->getMemoryVT().getStoreSize();", Aligned),
    ("StoreSDNode*St=M;returnSt->getAlign()>=St->getMemoryVT().getStoreSize();", Aligned),
    (
        "ISD::MemIndexedModeAM=M->getAddressingMode();returnAM==ISD::POST_INC||AM==ISD::POST_DEC;",
        Indexed,
    ),
    (
        "ISD::MemIndexedModeAM=M->getAddressingMode();returnAM==ISD::PRE_INC||AM==ISD::PRE_DEC;",
        Indexed,
    ),
];

/// What a fragment's C++ asks of a node, unless that cannot be read.
pub fn of(fragment: Record) -> Option<Vec<Asked>> {
    let Some(code) = code_of(fragment) else { return Some(Vec::new()) };
    let accesses =
        ["Mem", "MemIntrinsic", "Load", "Store"].map(|kind| format!("cast<{kind}SDNode>(N)"));
    let text = accesses.iter().fold(tokens(code).concat(), |text, cast| text.replace(cast, "M"));
    let find = |table: &[(&str, Asked)], text: &str| {
        table.iter().find(|idiom| idiom.0 == text).map(|idiom| idiom.1)
    };
    find(BODIES, &text).map(|only| vec![only]).or_else(|| {
        let condition = text.strip_prefix("return")?.strip_suffix(';')?;
        condition.split("&&").map(|part| find(CONDITIONS, part)).collect()
    })
}
