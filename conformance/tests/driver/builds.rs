//! Others' projects, built with their own files.

use super::Project;
use anyhow::{Result, ensure};
use isel_conformance::tool::Tool;
use isel_conformance::zlib_project;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

const HARDENED: &str =
    "eval \"$(DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --export=sh)\"
    export CFLAGS=\"$CFLAGS $CPPFLAGS\" CXXFLAGS=\"$CXXFLAGS $CPPFLAGS\"";
/// Each kind of build, and what comes before it.
const KINDS: [(&str, &str); 3] = [("Debug", ":"), ("Release", ":"), ("None", HARDENED)];

fn require(names: &[(&'static str, &'static str)]) -> Result<()> {
    names.iter().try_for_each(|&(name, package)| Tool::new(name, package).command().map(drop))
}

/// Builds it and runs its tests. No file may leave the native route.
fn build(
    project: &Project,
    (kind, before): (&str, &str),
    flags: &str,
    targets: &str,
) -> Result<()> {
    require(&[("cmake", "cmake"), ("make", "make"), ("dpkg-buildflags", "dpkg-dev")])?;
    let log = project.run(&format!(
        "{before}; rm -rf build; CC=isel-cc CXX=isel-c++ cmake -B build -DCMAKE_BUILD_TYPE={kind} {flags} > /dev/null
        make -C build -j$(nproc) {targets}"
    ))?;
    let detours = Vec::from_iter(log.lines().filter(|line| line.contains("isel: ")));
    ensure!(detours.is_empty() && log.contains("Building C"), "{kind}: {detours:#?}");
    let names = if targets.is_empty() { ".*".into() } else { targets.replace(' ', "|") };
    project
        .run(&format!(
            "ctest --test-dir build --no-tests=error --output-on-failure -R '^({names})$'"
        ))
        .map(drop)
}

fn zlib() -> Result<Project> {
    let project = Project::new(&[])?;
    project.run(&format!("cp -r '{}' zlib", zlib_project()?.display()))?;
    Ok(project)
}

#[test]
fn zlib_builds_and_passes_its_tests() -> Result<()> {
    let project = zlib()?;
    KINDS.into_iter().try_for_each(|kind| build(&project, kind, "-S zlib", ""))
}

#[test]
fn zlib_builds_through_ccache() -> Result<()> {
    require(&[("ccache", "ccache")])?;
    let (project, kind) = (zlib()?, ("Debug", "export CCACHE_DIR=$PWD/cache"));
    (0..2).try_for_each(|_| {
        build(&project, kind, "-S zlib -DCMAKE_C_COMPILER_LAUNCHER=ccache", "")
    })?;
    let counts = project.run("CCACHE_DIR=cache ccache --print-stats")?;
    let count =
        |name| counts.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u32>().ok());
    ensure!(
        count("direct_cache_hit") > Some(15) && count("direct_cache_hit") >= count("cache_miss"),
        "{counts}"
    );
    Ok(())
}

#[test]
fn zlib_builds_through_distcc() -> Result<()> {
    require(&[("distccd", "distcc")])?;
    let (project, port) =
        (zlib()?, TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port());
    // Started by root, the server becomes another user, who must reach the compiler.
    project.run("cp --remove-destination \"$(readlink bin/isel)\" bin/isel-cc; touch log; chmod a+rwx . tmp log")?;
    let mut server = project
        .shell(&format!(
            "echo $PWD/bin/isel-cc > compilers; DISTCC_CMDLIST=$PWD/compilers exec distccd --daemon --no-detach \
            --listen 127.0.0.1 --allow 127.0.0.1 --port {port} --log-level info --log-file $PWD/log"
        ))
        .spawn()?;
    let is_up = || {
        TcpStream::connect((Ipv4Addr::LOCALHOST, port))
            .inspect_err(|_| thread::sleep(Duration::from_millis(50)))
            .is_ok()
    };
    (0..600).any(|_| is_up());
    let before = format!("export DISTCC_HOSTS=127.0.0.1:{port} DISTCC_FALLBACK=0 DISTCC_DIR=$PWD");
    let built =
        build(&project, ("Debug", &before), "-S zlib -DCMAKE_C_COMPILER_LAUNCHER=distcc", "");
    // This signal also ends its workers.
    project.run(&format!("kill {}", server.id()))?;
    server.wait()?;
    let log = fs::read_to_string(project.file("log"))?;
    ensure!(log.matches("COMPILE_OK").count() > 15, "{built:?}\n{log}");
    built
}

#[test]
#[ignore = "takes minutes"]
fn googletest_builds_and_passes_its_tests() -> Result<()> {
    const SOURCE: &str = "/usr/src/googletest";
    const TESTS: &str = "gtest_unittest googletest-death-test-test googletest-printers-test gmock-spec-builders_test";
    ensure!(Path::new(SOURCE).exists(), "install the Debian package googletest");
    let (project, flags) =
        (Project::new(&[])?, format!("-S {SOURCE} -Dgtest_build_tests=ON -Dgmock_build_tests=ON"));
    KINDS.into_iter().try_for_each(|kind| build(&project, kind, &flags, TESTS))
}
