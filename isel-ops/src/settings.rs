//! The settings of `convention`, `runtime`, `device` and `native`, each defined once.
//!
//! Each macro hands one table to a macro of its caller. The core makes a struct of it, and the
//! pattern compiler the code that fills that struct. A line is
//!
//! ```text
//! field: Type = default, "word" how reader;
//! ```
//!
//! `reader` is the compiler's function for what follows the word. `how` is `once`, `some` for an
//! `Option`, `each` for a list, or `joined` for features. The compiler itself fills a field that
//! has no word. A convention's switches are in [`Switches`](crate::convention::Switches).

#[macro_export]
#[doc(hidden)]
macro_rules! convention_settings {
    ($then:ident) => {
        $then! { ConventionInfo {
            names: &'static [&'static str] = &[];
            switches: Switches = Switches(0);
            arguments: &'static [Bank] = &[], "arguments" each bank;
            /// The banks of the parameters that are marked `inreg`.
            inreg: &'static [Bank] = &[], "inreg" each bank;
            results: &'static [Bank] = &[], "results" each bank;
            /// They stand for the slots just below `stack_offset`, and take what no bank does.
            words: &'static [Register] = &[], "words" once words;
            /// Each register of the caller that the callee knows by another name, and that name.
            window: &'static [(Register, Register)] = &[], "window" once window;
            result_address: ResultAddress = ResultAddress::FirstArgument, "result_address" once result_address;
            /// The size and least alignment of an argument on the stack.
            slot: u32 = 0, "slot" once slot;
            /// Where the first stack argument lies, from the stack pointer.
            stack_offset: u32 = 0, "stack_offset" once offset;
            /// A wider scalar passes as the address of a copy.
            widest_direct: u32 = u32::MAX, "widest_direct" once offset;
            /// The types that cannot pass.
            refused: &'static [Type] = &[], "refuses" once types;
            /// The registers that hold after a call what they held before it.
            preserved: &'static [Register] = &[], "preserved" once registers_after_name;
            va_list: &'static [VaField] = &[], "va_list" once va_list;
            /// The convention that variadic functions have in place of this one.
            variadic: Option<Convention> = None, "variadic" some variadic;
            /// Where all arguments lie, if not in registers and on the stack.
            buffer: Option<Buffer> = None, "buffer" some buffer;
            inputs: &'static [Input] = &[], "input" each input;
        } }
    };
}

/// What a convention leaves to Rust.
#[macro_export]
#[doc(hidden)]
macro_rules! convention_hooks {
    ($then:ident) => {
        $then! { ConventionHooks {
            assign: Option<fn(&mut Assigner)> = None, "assign" some path;
        } }
    };
}

/// What only `llc` needs of a convention.
#[macro_export]
#[doc(hidden)]
macro_rules! convention_spelling {
    ($then:ident) => {
        $then! { ConventionSpelling {
            /// The name of the set of preserved registers.
            mask: &'static str = "noregs", "preserved" once name_before_registers;
            /// Where `llc` takes the first stack argument to lie in the callee, if elsewhere.
            incoming_offset: Option<u32> = None, "incoming_offset" some offset;
            variadic_prologue: Option<VariadicPrologue> = None, "variadic_prologue" some variadic_prologue;
        } }
    };
}

#[macro_export]
#[doc(hidden)]
macro_rules! runtime_settings {
    ($then:ident) => {
        $then! { Runtime {
            library: &'static [LibraryFunction] = &[], "library" each library_function;
            /// The word at the stack pointer always links to the caller's frame.
            has_back_chain: bool = false, "back_chain" once on;
            /// A frame cannot be aligned beyond the stack's own alignment.
            has_fixed_alignment: bool = false, "fixed_alignment" once on;
            needs: Features = Features::NONE, "needs" joined features;
            excludes: Features = Features::NONE, "excludes" joined features;
            /// With one of these features, each access must be aligned to its size.
            strict_alignment: Features = Features::NONE, "strict_alignment" joined features;
            /// How the triples that it serves end, if that matters.
            triple_end: &'static str = "", "triple_end" once text;
            /// A block may not simply end.
            traps_unreachable: bool = false, "traps_unreachable" once on;
            /// An offset is folded into a symbol if both are multiples of this. With 0, none is.
            symbol_step: u32 = 1, "symbol_step" once step;
            /// Without these features nothing throws, so that no call unwinds.
            unwinds_only_with: Features = Features::NONE, "unwinds_only_with" joined features;
            /// Without these features there is one thread, so that atomic operations are plain ones.
            threads_only_with: Features = Features::NONE, "threads_only_with" joined features;
            /// A direct call must have the type with which its callee is declared.
            checks_call_types: bool = false, "checks_call_types" once on;
            /// A feature that one function of a module has holds for all.
            shares_features: bool = false, "shares_features" once on;
            runs_destructors: bool = true, "no_destructors" once off;
            /// Where a landing pad gets the exception and its selector.
            exception_registers: &'static [Register] = &[], "exception_registers" once register_pair;
            /// It holds the address of a frame that has a frame pointer.
            frame_register: Option<Register> = None, "frame_register" some register;
            /// That address is where the caller's is saved, and after it the return address.
            has_frame_records: bool = false, "frame_records" once on;
            /// It holds the return address when a function starts.
            return_register: Option<Register> = None, "return_register" some register;
            /// Each duty, with the index of an instruction or of one of the target's operations.
            duties: &'static [(Duty, u16)] = &[];
        } }
    };
}

/// What only `llc` needs of the runtime.
#[macro_export]
#[doc(hidden)]
macro_rules! runtime_spelling {
    ($then:ident) => {
        $then! { RuntimeSpelling {
            /// `llc` keeps this register only in a function with inline assembly.
            pinned: Option<Register> = None, "pinned" some register;
            /// The module flag that keeps the linker from sharing the memory of code for one thread.
            unshared_flag: &'static str = "", "unshared_flag" once text;
            /// What makes llc go on from selected code.
            llc_flags: &'static [&'static str] = &[], "llc_flags" once texts;
            /// Tables for exceptions are those of the embedded ABI, in `.ARM.extab`.
            has_exception_index: bool = false, "exception_index" once on;
            /// What the letters of inline assembly's constraints stand for.
            constraints: &'static [Letters] = &[], "constraint" each letters;
            /// Its other names of registers. Those of several are followed by a number.
            register_names: &'static [(&'static str, &'static [Register])] = &[], "register_name" each named_registers;
            /// How the names start of those that hold no values, and so may be clobbered freely.
            idle_registers: &'static [&'static str] = &[], "idle_registers" once texts;
            /// The pairs of general registers that an operand of two words may take.
            assembly_pairs: &'static [Register] = &[], "assembly_pairs" once register_list;
            /// A modifier of such an operand that `llc` knows only by a class's number, and one that means the same.
            pair_modifiers: &'static [&'static [&'static str]] = &[], "pair_modifier" each texts;
            /// Sets the register `@0` to the condition `@1`.
            flag_output: Option<Snippet> = None, "flag_output" some snippet;
            /// Sets the register `@0` to the number `@1` and jumps to `@2`.
            assembly_exit: Option<Snippet> = None, "assembly_exit" some snippet;
        } }
    };
}

#[macro_export]
#[doc(hidden)]
macro_rules! device_settings {
    ($then:ident) => {
        $then! { Device {
            /// The address spaces that have properties.
            spaces: &'static [Space] = &[], "space" each spaces;
            stack_space: u16 = 0;
            /// With one of these features, an access is not split into pieces of less than a word.
            unaligned_access: Features = Features::NONE, "unaligned_access" joined features;
            /// A pointer of this space is a descriptor of 128 bits, which only intrinsics take.
            descriptor_space: Option<u32> = None, "descriptors" some space_number;
            /// A part of an intrinsic's name, and what may be declared in its place.
            synonyms: &'static [&'static [&'static str]] = &[], "synonym" each texts;
            /// Stack objects lie in these registers, a word in each, and have constant addresses.
            frame_registers: Option<(u32, u32)> = None, "frame_registers" some frame_registers;
            has_library: bool = true, "no_library" once off;
            /// Control flow must be made of sequences, conditionals and loops with one exit.
            is_structured: bool = false, "structured" once on;
            /// The command that turns IR into what the target takes.
            prepare: Option<&'static str> = None, "prepare" some text;
            llc_passes: Option<LlcPasses> = None, "llc_passes" some llc_passes;
            overrules: Option<Overruling> = None, "overrules" some overruling;
            /// This many work items run together, under an execution mask.
            wave_size: Option<u32> = None, "waves" some wave_size;
            /// Arguments and results pass in pieces of 32 bits.
            passes_words: bool = false, "passes_words" once on;
            /// What a function receives besides its arguments depends on its attributes.
            plans_launch: bool = false, "launch" once has_path;
            /// Arguments and results pass in named variables. A symbol can then be a base as a
            /// stack slot can, and takes no offset into itself.
            has_records: bool = false, "records" once has_path;
            /// The operations that access the lanes of vectors that have no class.
            runs: &'static [Run] = &[], "runs" once runs;
        } }
    };
}

/// What a device leaves to Rust.
#[macro_export]
#[doc(hidden)]
macro_rules! device_hooks {
    ($then:ident) => {
        $then! { DeviceHooks {
            launch: Option<NewLowering> = None, "launch" some path;
            records: Option<NewLowering> = None, "records" some path;
        } }
    };
}

#[macro_export]
#[doc(hidden)]
macro_rules! native_settings {
    ($then:ident) => {
        $then! { NativeSettings {
            elf_machine: u32 = 0, "elf_machine" once word;
            elf_flags: u32 = 0, "elf_flags" once word;
            /// Registers, with the number that DWARF has for the first.
            dwarf: &'static [(&'static [Register], u16)] = &[], "dwarf" each numbered_registers;
            /// The ELF relocation for the offset of a thread-local variable, which a debugger asks for.
            dwarf_thread_offset: Option<u32> = None, "dwarf_thread_offset" some word;
            return_address: Option<ReturnAddress> = None, "return_address" some return_address;
            frame_pointer: Option<Register> = None, "frame_pointer" some register;
            /// How far the frame pointer lies above its own saved value.
            frame_bias: u32 = 0, "frame_bias" once offset;
            scratch: &'static [Register] = &[], "scratch" once register_list;
            /// Registers that drop what is written to them.
            sinks: &'static [Register] = &[], "sinks" once register_list;
            function_align: u32 = 1, "function_align" once alignment;
            loop_align: u32 = 1, "loop_align" once alignment;
            /// The size of every instruction, if all have the same.
            instruction_bytes: Option<u32> = None, "instruction_bytes" some alignment;
            mapping_symbol: Option<&'static str> = None, "mapping_symbol" some text;
            /// The type of a GNU property, and the features that each of its bits stands for.
            property: Option<(u32, &'static [Features])> = None, "property" some property;
            /// With any of these, even a return address that stays in its register is signed.
            signs_leaves: Features = Features::NONE, "signs_leaves" joined features;
        } }
    };
}
