//! `devirt.toml`. The command line and the editor override it through the same type.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use devirt_model::{Frameworks, Lines, World};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text;

pub const SETTINGS_FILE: &str = "devirt.toml";

/// The settings of devirt. Relative paths start at the project's root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "devirt.toml")]
pub struct Settings {
    /// Whether code outside the project can extend or call it. The default is `auto`.
    pub world: Option<World>,
    /// The rules to run in place of the default ones, or `all`.
    pub select: Option<Vec<String>>,
    /// Rules not to run.
    pub ignore: Vec<String>,
    /// The level of each rule that is to have another than its default.
    pub rules: BTreeMap<String, RuleLevel>,
    /// Globs of files that are neither reported nor fixed. They still count for the analysis.
    pub exclude: Vec<String>,
    /// Globs of files that are reported and fixed although they are tests, or look generated, bundled or ignored.
    pub include: Vec<String>,
    /// Globs of files that outside code uses, whatever the layout suggests.
    pub public: Vec<String>,
    /// Globs of files that no outside code uses. `public` wins where both match.
    pub private: Vec<String>,
    /// Jars, folders of class files, and `folder/*` for all the jars in a folder.
    pub classpath: Vec<PathBuf>,
    /// The home folder of the JDK. By default that of `JAVA_HOME` or of the `javac` on `PATH`.
    pub jdk: Option<PathBuf>,
    /// A `compile_commands.json` or `compile_flags.txt`, or the folder that holds it.
    pub compile_commands: Option<PathBuf>,
    /// What to add to the built-in knowledge of frameworks.
    pub frameworks: Frameworks,
    /// Doubts that you know to be groundless. `devirt explain` gives the entry for each.
    pub dismiss: Vec<Dismissed>,
    /// Profiles of perf, JFR or callgrind, collapsed stacks, and HotSpot's compilation logs.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub profile: Vec<PathBuf>,
    /// Build logs with GCC's or Clang's optimisation remarks.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub remarks: Vec<PathBuf>,
    /// ELF or Mach-O programs, libraries or archives, for the sizes of functions.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany")]
    pub binary: Vec<PathBuf>,
    /// The file of accepted findings.
    pub baseline: Option<PathBuf>,
    /// Which calls get a hint in the editor. The default is `["default"]`.
    pub hints: Option<Vec<HintKind>>,
    /// Which files have their findings shown in the editor. The default is `open-files`.
    pub diagnostics: Option<DiagnosticScope>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosticScope {
    OpenFiles,
    Project,
}

/// The doubts that meet all that is given here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Dismissed {
    /// Their `reason_code`, such as `reflection`.
    pub code: Option<String>,
    /// The annotation, function, macro or template that they come through.
    pub through: Option<String>,
    /// Globs of the files that raise them.
    pub files: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RuleLevel {
    Off,
    Hint,
    Info,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HintKind {
    /// In C++ all but `unknown` and calls into a library. In Java, of those, the ones that tell what the line does not.
    Default,
    Direct,
    Monomorphic,
    Polymorphic,
    Megamorphic,
    Open,
    Unknown,
    /// Direct calls into a library, such as those on a `String`.
    LibraryFinal,
    /// Calls on a library's class whose targets cannot be listed, such as most on a `List`.
    LibraryOpen,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a path or a list of paths")]
enum OneOrMany {
    One(PathBuf),
    Many(Vec<PathBuf>),
}

fn one_or_many<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    Ok(match OneOrMany::deserialize(deserializer)? {
        OneOrMany::One(path) => vec![path],
        OneOrMany::Many(paths) => paths,
    })
}

impl Settings {
    pub(crate) fn read(root: &Path) -> Result<Self> {
        let path = root.join(SETTINGS_FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let text = text::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        toml::from_str(&text).map_err(|error| {
            let place = place(&text, error.span().map_or(0, |span| span.start));
            anyhow!("{place}: {}", with_suggestion(error.message()))
        })
    }

    /// An editor's settings, which have the keys of `devirt.toml`.
    pub fn from_json(value: serde_json::Value) -> Result<Self> {
        serde_json::from_value(value).map_err(|error| anyhow!(with_suggestion(&error.to_string())))
    }

    #[cfg(test)]
    pub(crate) fn json_schema() -> String {
        format!("{:#}\n", schemars::schema_for!(Self).as_value())
    }

    pub fn shows_hint(&self, kind: HintKind) -> bool {
        self.hints.as_deref().unwrap_or(&[HintKind::Default]).contains(&kind)
    }

    pub fn shows_whole_project(&self) -> bool {
        self.diagnostics == Some(DiagnosticScope::Project)
    }

    pub fn evidence_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.profile.iter().chain(&self.remarks).chain(&self.binary)
    }

    /// Single values, `select`, `hints` and the evidence are replaced; the other lists are added to.
    pub(crate) fn overridden_by(mut self, other: Self) -> Self {
        let replaced = |own: Vec<PathBuf>, other: Vec<PathBuf>| if other.is_empty() { own } else { other };
        self.ignore.retain(|rule| other.select.as_ref().is_none_or(|selected| !selected.contains(rule)));
        Self {
            world: other.world.or(self.world),
            select: other.select.or(self.select),
            ignore: [self.ignore, other.ignore].concat(),
            rules: self.rules.into_iter().chain(other.rules).collect(),
            exclude: [self.exclude, other.exclude].concat(),
            include: [self.include, other.include].concat(),
            public: [self.public, other.public].concat(),
            private: [self.private, other.private].concat(),
            classpath: [other.classpath, self.classpath].concat(),
            jdk: other.jdk.or(self.jdk),
            compile_commands: other.compile_commands.or(self.compile_commands),
            frameworks: joined(&self.frameworks, &other.frameworks),
            dismiss: [self.dismiss, other.dismiss].concat(),
            profile: replaced(self.profile, other.profile),
            remarks: replaced(self.remarks, other.remarks),
            binary: replaced(self.binary, other.binary),
            baseline: other.baseline.or(self.baseline),
            hints: other.hints.or(self.hints),
            diagnostics: other.diagnostics.or(self.diagnostics),
        }
    }

    pub(crate) fn anchored_at(mut self, root: &Path) -> Self {
        let lists = [&mut self.classpath, &mut self.profile, &mut self.remarks, &mut self.binary];
        let singles = [&mut self.jdk, &mut self.compile_commands, &mut self.baseline];
        for path in lists.into_iter().flatten().chain(singles.into_iter().flatten()) {
            let at_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
            *path = at_home.unwrap_or_else(|| root.join(&*path));
        }
        self
    }

    pub(crate) fn check_rule_names(&self, root: &Path, known: &[&str]) -> Result<()> {
        let selected =
            self.select.iter().flatten().chain(&self.ignore).filter(|rule| !matches!(rule.as_str(), "all" | "default"));
        let mut named = selected.chain(self.rules.keys());
        let Some(rule) = named.find(|rule| !known.contains(&rule.as_str())) else { return Ok(()) };
        let message = with_suggestion(&format!("unknown rule `{rule}`, expected one of `{}`", known.join("`, `")));
        let text = text::read(&root.join(SETTINGS_FILE)).unwrap_or_default();
        let is_in_name = |next: char| next.is_alphanumeric() || next == '-';
        let is_whole =
            |at: &usize| !text[..*at].ends_with(is_in_name) && !text[at + rule.len()..].starts_with(is_in_name);
        match text.match_indices(rule.as_str()).map(|(at, _)| at).find(is_whole) {
            Some(at) => bail!("{}: {message}", place(&text, at)),
            None => bail!(message),
        }
    }
}

/// Every field is a list, so this need not know them.
fn joined(own: &Frameworks, more: &Frameworks) -> Frameworks {
    let as_lists = |frameworks| serde_json::from_value(serde_json::json!(frameworks)).expect("every field is a list");
    let [mut lists, more]: [BTreeMap<String, Vec<String>>; 2] = [own, more].map(as_lists);
    more.into_iter().for_each(|(key, names)| lists.entry(key).or_default().extend(names));
    serde_json::from_value(serde_json::json!(lists)).expect("the keys are its own")
}

fn place(text: &str, offset: usize) -> String {
    let lines = Lines::new(text);
    let (line, before) = (lines.line_of(offset as u32), lines.width_before(text, offset as u32));
    format!("{SETTINGS_FILE}:{}:{}", line + 1, before.characters + 1)
}

/// Shortens serde's "unknown field `a`, expected one of `b`, `c`" to the nearest name, where one is near.
pub(crate) fn with_suggestion(message: &str) -> String {
    let message = message.replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    let mut names = message.split('`').skip(1).step_by(2);
    let (Some(wrong), Some((complaint, _))) = (names.next(), message.split_once(", expected")) else { return message };
    let likeness = |name: &&str| (1000.0 * strsim::jaro_winkler(&wrong.to_lowercase(), name)) as u32;
    match names.max_by_key(likeness).filter(|name| complaint.starts_with("unknown") && likeness(name) > 750) {
        Some(nearest) => format!("{complaint}; did you mean `{nearest}`?"),
        None => message,
    }
}
