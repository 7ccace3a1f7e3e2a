//! The forms of the command line, the routes, and what a failure leaves.

use super::Project;
use anyhow::Result;

const FILES: &[(&str, &str)] = &[
    (
        "main.c",
        "#include \"half.h\"\nint puts(const char *);\nint main(void) { puts(\"ran\"); return half(0); }\n",
    ),
    ("half.h", "int half(int);\n"),
    (
        "half $\"one.c",
        "int zero;\n_Thread_local int own;\nint half(int x) { return x / 2 + own + zero; }\n",
    ),
    ("asm.c", "int half(int x) { int unused; __asm__(\"nop\"); return x; }\n"),
    ("rare.c", "void *mark[5];\nint half(int x) { int unused; return __builtin_setjmp(mark); }\n"),
    ("bad.c", "int half(int x) { return y; }\n"),
    (
        "throw.cpp",
        "#include <iostream>\nint main() { try { throw 4; } catch (int n) { std::cout << n; } }\n",
    ),
];

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "not all of {parts:?} are in:\n{text}");
}

#[test]
fn the_usual_forms_go_the_native_route() -> Result<()> {
    let project = Project::new(FILES)?;
    for (line, printed) in [
        ("isel cc --no-fallback -O2 main.c half*.c && ./a.out", "ran\n"),
        ("isel-cc -c main.c half*.c && isel-cc main.o half*.o -o linked && ./linked", "ran\n"),
        (
            "isel-c++ --no-fallback -g throw.cpp && ./a.out && isel c++ -O2 throw.cpp && ./a.out",
            "44",
        ),
        (
            "echo '-c \"main.c\" -o other.o' > more && isel cc @more && nm -jg other.o",
            "half\nmain\nputs\n",
        ),
        ("isel cc -MMD -MP -c main.c -o deps.o && cat deps.d", "deps.o: main.c half.h\nhalf.h:\n"),
        ("isel cc -MMD -MF - -c main.c", "main.o: main.c half.h\n"),
        ("isel cc -E -P $'-Dhalf=a\\\\b' half.h", "int a\\b(int);\n"),
        ("isel cc -xc -c - -o - < main.c > piped.o && nm -jg --defined-only piped.o", "main\n"),
        ("isel cc -c main.c -o /dev/null && isel cc -fsyntax-only main.c", ""),
        (
            "isel cc --target=aarch64-linux-gnu -c main.c && readelf -h main.o | grep -o AArch64",
            "AArch64\n",
        ),
        (
            "isel cc -ffunction-sections -fdata-sections -c half*.c -o h.o && readelf -SW h.o | grep -oE ' .(text.half|bss.zero)' | sort",
            " .bss.zero\n .text.half\n",
        ),
        (
            "cmp <(isel cc --version) <(clang-22 --version); isel cc -### -c main.c 2>&1 | grep -c cc1",
            "1\n",
        ),
        (
            "yes -- -L/no/such/folder/with/a/long/name | head -80000 > long || true; isel cc main.c half*.c @long",
            "",
        ),
        ("ls -A tmp", ""),
    ] {
        assert_eq!(project.run(line)?, printed, "{line}");
    }
    Ok(())
}

#[test]
fn each_detour_is_told_in_one_line_or_refused() -> Result<()> {
    let project = Project::new(FILES)?;
    project.run("clang-22 -S asm.c -o plain.s")?;
    for (arguments, told) in [
        ("asm.c", "isel: asm.c: finished by llc: in function `half`: inline assembly"),
        ("rare.c", "isel: rare.c: left to clang: in function `half`: "),
        ("-xc - < rare.c -xnone", "isel: <stdin>: left to clang: "),
        ("plain.s", "isel: plain.s: left to clang: isel has no assembler"),
        ("-flto -fuse-ld=lld half*.c", "left to clang: `-flto`"),
        ("-save-temps half*.c", "finished by llc: isel itself writes no assembly"),
        ("-femulated-tls half*.c", "left to clang: only clang honours `-femulated-tls`"),
        (
            "-fno-zero-initialized-in-bss half*.c",
            "finished by llc: isel itself does not honour `-fno-zero",
        ),
    ] {
        let text =
            project.run(&format!("clang-22 -c main.c; isel cc {arguments} main.o && ./a.out"))?;
        assert!(text.contains(told) && text.lines().skip(1).eq(["ran"]), "{text}");
        let (status, text) =
            project.attempt(&format!("rm a.out; isel cc --no-fallback {arguments} main.o"))?;
        assert!(
            status == Some(1) && text.lines().count() == 1 && !project.file("a.out").exists(),
            "{text}"
        );
        assert_has(&text, &["isel: error: ", "[--no-fallback]"]);
    }
    Ok(())
}

#[test]
fn flags_that_the_ir_does_not_show_are_honoured() -> Result<()> {
    let project = Project::new(FILES)?;
    project.run(
        "echo '__attribute__((constructor)) void first(void) { half(1); }' | cat half*.c - > all.c",
    )?;
    for (flags, sign) in [
        ("-femulated-tls", "__emutls_v.own"),
        ("--target=aarch64-linux-gnu -mtls-size=32", "TLSLE_MOVW_TPREL_G1"),
        ("--target=x86_64-linux-gnu -fPIC -mtls-dialect=gnu2", "TLSDESC"),
        ("-fno-use-init-array", ".ctors"),
        ("-fstack-size-section", ".stack_sizes"),
        ("-g -gdwarf-aranges", ".debug_aranges"),
        ("-g -gpubnames", ".debug_names"),
        ("-g -gsplit-dwarf", ".debug_gnu_pubnames"),
        ("-g3 -fdebug-macro", ".debug_macro"),
        ("-gdwarf-3", ".debug_info"),
        ("-frecord-command-line", ".GCC.command.line"),
        ("--target=armv7a-linux-gnueabihf -marm", "R_ARM_"),
        ("--target=s390x-linux-gnu -march=z13", "R_390_"),
        ("--target=mips-linux-gnu", "R_MIPS_"),
    ] {
        let text = project.run(&format!("isel cc {flags} -c all.c && readelf -WSsr all.o"))?;
        assert_has(&text, &["isel: all.c: ", sign]);
    }
    let text = project.run("isel cc -S -fstack-usage all.c; cat all.su; isel cc -S asm.c -o -")?;
    assert_has(&text, &["half\t", "half:", "nop"]);
    Ok(())
}

#[test]
fn diagnostics_and_failures_are_those_of_clang() -> Result<()> {
    let project = Project::new(FILES)?;
    project.run(
        r#"echo 'void old(void) __attribute__((warning("no"))); void f(void) { old(); }' > warn.c"#,
    )?;
    project.run(r#"echo 'void f(void) { __asm__("no such thing"); }' > wrong.c"#)?;
    for arguments in [
        "-c bad.c",
        "-Wall -c asm.c rare.c",
        "-Wall -Werror -c asm.c",
        "-c -L. main.c",
        "-c missing.c",
        "-fno-such-flag -c main.c",
        "-c warn.c",
        "-Werror -c warn.c",
        "-c wrong.c",
        "",
    ] {
        let (status, text) = project.attempt(&format!("isel cc {arguments}"))?;
        let text = text.split_inclusive('\n').filter(|line| !line.starts_with("isel: ")).collect();
        assert_eq!(
            (status, text),
            project.attempt(&format!("clang-22 {arguments}"))?,
            "{arguments}"
        );
    }
    for (line, cause) in [
        ("touch bad.o; isel cc -c bad.c main.c", "undeclared"),
        ("isel cc bad.c main.c", "undeclared"),
        ("isel cc main.c", "undefined reference to `half'"),
        ("isel cc -c main.c -o no/main.o", "cannot write no/main.o"),
        ("ISEL_CLANG=no-clang isel cc main.c", "cannot run `no-clang`"),
    ] {
        let (status, text) = project.attempt(line)?;
        assert!(status == Some(1) && text.contains(cause), "{line}: {text}");
    }
    assert_eq!(project.run("ls -A tmp; ls bad.* a.* .isel* 2> /dev/null || true")?, "bad.c\n");
    assert_has(
        &project.run("ISEL_LLC=no-llc isel cc -c asm.c")?,
        &["left to clang: cannot find `no-llc`"],
    );
    Ok(())
}

#[test]
fn a_signal_leaves_no_files() -> Result<()> {
    // Opening the pipe's other end waits until the front end reads it.
    let line =
        "mkfifo slow.c; isel cc -c slow.c & exec 3> slow.c; kill $!; wait $! || echo $?; ls -A tmp";
    assert_eq!(Project::new(&[])?.run(line)?, "143\n");
    Ok(())
}
