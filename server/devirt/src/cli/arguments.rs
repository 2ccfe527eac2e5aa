//! The commands and their options. The comments here are the text of `--help`.

use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf, absolute};
use std::str::FromStr;

use anyhow::Result;
use clap::{Args, ColorChoice, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;
use devirt_analysis::Verdict;
use devirt_model::World;
use devirt_project::Settings;

/// Shows which bodies each virtual call in C++ and Java can reach, with no build.
#[derive(Parser)]
#[command(name = "devirt", version, propagate_version = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// When to colour the output
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Global options")]
    pub color: ColorChoice,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "COUNT", help_heading = "Global options")]
    pub threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Report what is never called, what could be final, and calls that have more targets than is allowed
    Check(CheckArguments),
    /// List every virtual call with its verdict and its targets
    Sites(SitesArguments),
    /// List the calls that cost the most, each with what to do about it
    Hot(HotArguments),
    /// Say how the project was understood, why a call has its verdict, or why a class cannot be final
    Explain(ExplainArguments),
    /// Apply the safe fixes
    Fix(FixArguments),
    /// Write one self-contained HTML page of the calls, the advice and the hierarchies
    Report(ReportArguments),
    /// Run the language server, on standard input and output
    Lsp {
        /// Some editors pass this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the completion script for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct CheckArguments {
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    pub format: FindingFormat,
    /// In text, show every info and hint, not only the best of each rule
    #[arg(long)]
    pub all: bool,
    /// Accept the findings and record the class hierarchies as they are, so that only what is new is reported
    #[arg(long, conflicts_with_all = ["no_baseline", "format"])]
    pub write_baseline: bool,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum FindingFormat {
    /// With source snippets, the most useful first
    Text,
    /// One line each
    Concise,
    /// One JSON object a line
    Jsonl,
    /// SARIF 2.1.0, with fixes
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
}

#[derive(Args)]
pub struct SitesArguments {
    /// How to print the calls
    #[arg(long, value_enum, default_value = "text")]
    pub format: SiteFormat,
    /// List only the calls with these verdicts
    #[arg(long, value_name = "VERDICT,...", value_delimiter = ',', value_parser = Verdict::ALL.map(Verdict::name))]
    pub verdict: Vec<String>,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum SiteFormat {
    /// With source snippets
    Text,
    /// One line each
    Concise,
    /// One JSON object a line
    Jsonl,
}

#[derive(Args)]
pub struct HotArguments {
    /// How to print the calls
    #[arg(long, value_enum, default_value = "text")]
    pub format: HotFormat,
    /// In text, show every call, not only the ten costliest
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum HotFormat {
    Text,
    /// One JSON object a line
    Jsonl,
}

#[derive(Args)]
pub struct ExplainArguments {
    /// FILE:LINE[:COLUMN] of a call, a class or a virtual method; the name of a class or a method; or a project's folder
    #[arg(value_name = "WHAT", default_value = ".", value_hint = ValueHint::AnyPath)]
    pub subject: Subject,
    /// After a name, where to look for it
    #[arg(value_hint = ValueHint::AnyPath)]
    pub path: Option<PathBuf>,
    /// How to print the explanations
    #[arg(long, value_enum, default_value = "text")]
    pub format: ExplanationFormat,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ExplanationFormat {
    Text,
    Jsonl,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Folder(PathBuf),
    Position(Position),
    Name(String),
}

impl FromStr for Subject {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let path = PathBuf::from(text);
        match text.parse() {
            _ if path.is_dir() => Ok(Self::Folder(path)),
            Ok(position) => Ok(Self::Position(position)),
            Err(error) if path.exists() || text.is_empty() || text.contains('\\') => Err(error),
            Err(error) if text.contains('/') && !text.contains("operator") => Err(error),
            Err(_) => Ok(Self::Name(text.to_owned())),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub path: PathBuf,
    pub line: u32,
    pub column: Option<u32>,
}

impl FromStr for Position {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        fn split(text: &str) -> Option<(&str, u32)> {
            let (rest, number) = text.rsplit_once(':')?;
            Some((rest, number.parse().ok().filter(|number| *number > 0)?))
        }
        // A place that is copied from a compiler's message ends with a colon.
        let (rest, last) = split(text.trim_end_matches(':')).ok_or("expected a file and a line, as in draw.cpp:12")?;
        Ok(match split(rest) {
            Some((path, line)) => Self { path: path.into(), line, column: Some(last) },
            None => Self { path: rest.into(), line: last, column: None },
        })
    }
}

#[derive(Args)]
pub struct FixArguments {
    /// Also apply the fixes that deserve a look, such as deleting dead methods
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print the changes as a patch, and write nothing
    #[arg(long)]
    pub diff: bool,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Args)]
pub struct ReportArguments {
    /// The file to write [default: standard output, or devirt-report.html on a terminal]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Args)]
pub struct Target {
    /// The files and folders to report on. The whole project around them is analysed
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
}

#[derive(Args)]
#[command(next_help_heading = "Settings, which override devirt.toml")]
pub struct Overrides {
    /// The rules to run, or `all`
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    select: Option<Vec<String>>,
    /// Rules not to run
    #[arg(long, value_name = "RULE,...", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Whether code outside the project can extend or call it [default: auto]
    #[arg(long, value_enum)]
    world: Option<WorldChoice>,
    /// Files that count for the analysis but are neither reported nor fixed
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// The jars and class folders of Java libraries, as for javac
    #[arg(long, visible_alias = "class-path", value_name = "A:B", value_hint = ValueHint::AnyPath)]
    classpath: Vec<OsString>,
    /// A compile_commands.json or compile_flags.txt, or the folder that holds it
    #[arg(long, value_name = "PATH")]
    compile_commands: Option<PathBuf>,
    /// perf.data, perf script's text, JFR, collapsed stacks, a callgrind profile or HotSpot's log
    #[arg(long, value_name = "FILE")]
    profile: Vec<PathBuf>,
    /// A build log with GCC's or Clang's optimisation remarks
    #[arg(long, value_name = "FILE")]
    remarks: Vec<PathBuf>,
    /// An ELF or Mach-O program, library or archive, for the sizes of functions
    #[arg(long, value_name = "FILE")]
    binary: Vec<PathBuf>,
    /// The file of accepted findings and recorded hierarchies [default: devirt-baseline.json, if it exists]
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Use no baseline, even if the project has one
    #[arg(long, conflicts_with = "baseline")]
    pub no_baseline: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum WorldChoice {
    /// Decide class by class, and doubt toward open
    Auto,
    /// No outside code uses the project
    Closed,
    /// All that is visible is API
    Open,
}

impl Target {
    /// None for the default.
    pub fn path_words(&self) -> Vec<OsString> {
        if self.paths == [Path::new(".")] {
            return Vec::new();
        }
        let word =
            |path: &PathBuf| if is_like_option(path.as_ref()) { Path::new(".").join(path) } else { path.clone() };
        self.paths.iter().map(|path| word(path).into()).collect()
    }
}

impl Overrides {
    /// Those that choose the rules, as they could be given again.
    pub fn rule_words(&self) -> Vec<OsString> {
        let ignored = Some(&self.ignore).filter(|names| !names.is_empty());
        let listed = |names: &Vec<String>| names.join(",");
        [repeated("--select", self.select.as_ref().map(listed)), repeated("--ignore", ignored.map(listed))].concat()
    }

    pub fn other_words(&self) -> Vec<OsString> {
        let Self {
            select: _,
            ignore: _,
            world,
            exclude,
            classpath,
            compile_commands,
            profile,
            remarks,
            binary,
            baseline,
            no_baseline,
        } = self;
        let world = world.and_then(|choice| choice.to_possible_value());
        [
            repeated("--world", world.as_ref().map(|choice| choice.get_name())),
            repeated("--exclude", exclude),
            repeated("--classpath", classpath),
            repeated("--compile-commands", compile_commands),
            repeated("--profile", profile),
            repeated("--remarks", remarks),
            repeated("--binary", binary),
            repeated("--baseline", baseline),
            Vec::from_iter(no_baseline.then(|| "--no-baseline".into())),
        ]
        .concat()
    }

    /// Paths on the command line start at the current folder, and those in settings at the project's root.
    pub fn into_settings(self) -> Result<Settings> {
        let anchored = |paths: Vec<PathBuf>| paths.iter().map(absolute).collect::<Result<Vec<_>, _>>();
        let entries = self.classpath.iter().flat_map(std::env::split_paths);
        let trimmed = |names: Vec<String>| Vec::from_iter(names.iter().map(|name| name.trim().to_owned()));
        Ok(Settings {
            select: self.select.map(trimmed),
            ignore: trimmed(self.ignore),
            world: self.world.map(|choice| match choice {
                WorldChoice::Auto => World::Auto,
                WorldChoice::Closed => World::Closed,
                WorldChoice::Open => World::Open,
            }),
            exclude: self.exclude,
            classpath: anchored(entries.filter(|entry| !entry.as_os_str().is_empty()).collect())?,
            compile_commands: self.compile_commands.map(absolute).transpose()?,
            profile: anchored(self.profile)?,
            remarks: anchored(self.remarks)?,
            binary: anchored(self.binary)?,
            baseline: self.baseline.map(absolute).transpose()?,
            ..Settings::default()
        })
    }
}

/// The option once for each value.
fn repeated(option: &str, values: impl IntoIterator<Item: AsRef<OsStr>>) -> Vec<OsString> {
    let mut words = Vec::new();
    for value in values {
        let value = value.as_ref();
        if is_like_option(value) {
            words.push([option.as_ref(), value].join(OsStr::new("=")));
        } else {
            words.extend([option.into(), value.to_owned()]);
        }
    }
    words
}

fn is_like_option(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}
