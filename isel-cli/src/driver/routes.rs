//! Runs one step: with isel's own back half if it can, else with `llc`, else as clang would.

use super::flags::Demands;
use super::steps::{Kind, Step};
use super::{NO_FALLBACK, exit_code, say};
use crate::input::Text;
use crate::llc::Llc;
use crate::output::Output;
use anyhow::{Context, Result, anyhow, bail, ensure};
use isel_core::Target;
use isel_llvm::{Diagnostic, Error, Module, Options};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode, Stdio};

pub struct Router<'a> {
    targets: &'a [&'static Target],
    llc: Llc,
    folder: &'a Path,
    falls_back: bool,
    /// The assembly that earlier steps have made. Their routes have been told.
    printed: Vec<OsString>,
}

struct Code {
    bytes: Vec<u8>,
    warnings: Vec<Diagnostic>,
    /// Why `llc` has finished it, if it has.
    detour: Option<String>,
}

/// Without the line, as the user never sees the IR, and without the advice for `isel compile`.
fn cause(error: Error) -> anyhow::Error {
    let text = match error {
        Error::Input(own) => described(&own),
        other => other.to_string(),
    };
    let advice = ["; use `--via llc`", "; try `--via llc`"];
    anyhow!("{}", advice.iter().fold(&*text, |text, advice| text.trim_end_matches(advice)))
}

fn described(Diagnostic { function, message, .. }: &Diagnostic) -> String {
    function.as_ref().map_or(message.clone(), |name| format!("in function `{name}`: {message}"))
}

impl<'a> Router<'a> {
    pub fn new(
        targets: &'a [&'static Target],
        llc: PathBuf,
        folder: &'a Path,
        falls_back: bool,
    ) -> Self {
        Router { targets, llc: Llc { program: llc }, folder, falls_back, printed: Vec::new() }
    }

    pub fn run(&mut self, step: &Step) -> Result<ExitCode> {
        let kind = step.kind();
        self.printed.extend(step.output().filter(|_| kind == Kind::Print).map(OsString::from));
        let reason = match kind {
            Kind::Compile | Kind::Print => return self.compile(step),
            Kind::Defer => "`-flto` leaves the code to the linker",
            Kind::Assemble if !self.printed.iter().any(|path| step.has(path)) => {
                "isel has no assembler"
            }
            _ => return self.run_as_it_is(step, None),
        };
        self.leave_to_clang(step, None, reason)
    }

    fn compile(&self, step: &Step) -> Result<ExitCode> {
        let demands = Demands::of(step);
        if let Some(flag) = &demands.on_clang {
            return self.leave_to_clang(step, None, &format!("only clang honours `{flag}`"));
        }
        // The front end may have to run twice.
        let source = (step.input() == "-").then(|| self.folder.join("stdin"));
        if let Some(path) = &source {
            io::copy(&mut io::stdin(), &mut File::create(path)?)
                .context("cannot read standard input")?;
        }
        let (source, ir) = (source.as_deref(), self.folder.join("module.ll"));
        let front_end = self.start(&step.writing_ir(&ir), source, Stdio::piped)?;
        let code = front_end.status.success().then(|| self.make_code(step, &ir, &demands));
        if let Some(Err(reason)) = &code
            && self.falls_back
        {
            return self.leave_to_clang(step, source, &format!("{reason:#}"));
        }
        io::stdout().write_all(&front_end.stdout)?;
        io::stderr().write_all(&front_end.stderr)?;
        let Some(code) = code else { return outcome(step, front_end.status) };
        self.deliver(step, code.map_err(|reason| refusal(step, &format!("{reason:#}")))?)
    }

    fn deliver(&self, step: &Step, code: Code) -> Result<ExitCode> {
        let name = step.source_name();
        if let Some(reason) = &code.detour {
            say(format_args!("{name}: finished by llc: {reason}"));
        }
        for warning in &code.warnings {
            ensure!(!step.has("-Werror"), "{name}: {}", described(warning));
            say(format_args!("warning: {name}: {}", described(warning)));
        }
        let mut output = Output::open(step.output().map(Path::new))?;
        output.write_all(&code.bytes).context("cannot write the output")?;
        output.commit().map(|()| ExitCode::SUCCESS)
    }

    /// The error says why only clang can.
    fn make_code(&self, step: &Step, ir: &Path, demands: &Demands) -> Result<Code> {
        let mut options = Options::default();
        options.threads = std::thread::available_parallelism().ok();
        (options.function_sections, options.data_sections) =
            (step.has("-ffunction-sections"), step.has("-fdata-sections"));
        let text = File::open(ir).and_then(Text::of_file).context("clang has written no IR")?;
        let module = Module::scan(&text, self.targets, &options).map_err(cause)?;
        let native = match &demands.on_llc {
            _ if step.kind() == Kind::Print => Err(anyhow!("isel itself writes no assembly")),
            _ if !module.target().has_encodings() => {
                Err(anyhow!("{} has no encodings", module.target().name()))
            }
            Some(flag) => Err(anyhow!("isel itself does not honour `{flag}`")),
            None => module.compile().map_err(cause),
        };
        let mut code = match native {
            Ok(own) => Code { bytes: own.object, warnings: own.stats.warnings, detour: None },
            Err(reason) if !self.falls_back => return Err(reason),
            Err(reason) => {
                let mut flags = demands.llc_flags.clone();
                if step.kind() == Kind::Print {
                    ensure!(
                        module.can_be_assembly(),
                        "llc makes only objects of this code's landing pads"
                    );
                    flags.push("-filetype=asm".into());
                }
                let (bytes, stats) =
                    self.llc.finish(&module, &options, &flags, &step.source_name(), &cause)?;
                Code { bytes, warnings: stats.warnings, detour: Some(reason.to_string()) }
            }
        };
        code.warnings.retain(|_| !step.has("-w"));
        match code.warnings.first() {
            // Clang knows its place in the source, and the flags that turn it off or into an error.
            Some(warning) if self.falls_back => bail!("{}", described(warning)),
            _ => Ok(code),
        }
    }

    fn leave_to_clang(&self, step: &Step, source: Option<&Path>, reason: &str) -> Result<ExitCode> {
        ensure!(self.falls_back, refusal(step, reason));
        say(format_args!("{}: left to clang: {reason}", step.source_name()));
        self.run_as_it_is(step, source)
    }

    fn run_as_it_is(&self, step: &Step, source: Option<&Path>) -> Result<ExitCode> {
        outcome(step, self.start(step, source, Stdio::inherit)?.status)
    }

    /// `source` stands in for standard input.
    fn start(
        &self,
        step: &Step,
        source: Option<&Path>,
        sink: fn() -> Stdio,
    ) -> Result<process::Output> {
        let run = |arguments: &[OsString]| {
            let input = source.map(File::open).transpose()?.map_or(Stdio::inherit(), Stdio::from);
            Command::new(&step.program)
                .args(arguments)
                .stdin(input)
                .stdout(sink())
                .stderr(sink())
                .output()
        };
        let finished = match run(&step.arguments) {
            Err(error) if error.kind() == io::ErrorKind::ArgumentListTooLong => {
                let path = self.folder.join("arguments");
                fs::write(&path, step.quoted())
                    .and_then(|()| run(&[["@".as_ref(), path.as_os_str()].into_iter().collect()]))
            }
            other => other,
        };
        finished.with_context(|| format!("cannot run `{}`", step.program.display()))
    }
}

fn refusal(step: &Step, reason: &str) -> anyhow::Error {
    anyhow!("{}: {reason} [{NO_FALLBACK}]", step.source_name())
}

/// Clang says itself why it fails, unless it is killed.
fn outcome(step: &Step, status: process::ExitStatus) -> Result<ExitCode> {
    let is_killed = status.signal().is_some_and(|signal| signal != signal_hook::consts::SIGPIPE);
    if is_killed || (!status.success() && step.kind() == Kind::Tool) {
        say(format_args!("error: `{}` failed ({status})", step.program.display()));
    }
    Ok(exit_code(status))
}
