//! From a project on disk to a database that can be asked: the steps that the command line and the server share.

use std::path::Path;

use anyhow::{Result, anyhow};
use devirt_analysis::{Analysis, Baseline, Context, Evidence, Guessing, Level, RULES, Rule, RuleSet};
use devirt_evidence::{Gathered, Inputs};
use devirt_model::{Database, FrontEnds};
use devirt_project::{Project, RuleLevel, Settings};

pub const FRONT_ENDS: FrontEnds = FrontEnds { cpp: devirt_cpp::FRONT_END, java: devirt_java::FRONT_END };

pub struct Workspace {
    pub project: Project,
    pub database: Database,
    pub context: Context,
    /// Why the baseline cannot be used. The context then has none.
    pub baseline_fault: Option<String>,
}

impl Workspace {
    /// Opens the project that holds `path`. The database is empty until [`Self::load`].
    pub fn open(path: &Path, overrides: Settings) -> Result<Self> {
        let project = Project::open(path, overrides)?;
        tracing::info!(root = ?project.root(), "listed the project");
        let (mut context, mut baseline_fault) = (context_of(&project)?, None);
        match baseline_of(&project) {
            Ok(baseline) => context.baseline = baseline.into(),
            Err(fault) => baseline_fault = Some(fault),
        }
        Ok(Self { database: Database::new(project.config(), FRONT_ENDS), project, context, baseline_fault })
    }

    /// Reads every file. `progress` is told how many are read, and of how many.
    pub fn load(&mut self, progress: &(dyn Fn(usize, usize) + Sync)) {
        let changes = self.project.load(FRONT_ENDS.cpp.reader);
        tracing::info!(files = changes.len(), "read the files and the build");
        self.database.apply_with_progress(changes, progress);
        tracing::info!("parsed the declarations");
    }

    /// Reads the evidence that the settings name, once the sources are loaded and whenever its files change.
    /// Gives the warnings, then an error for each file that could not be read.
    pub fn load_evidence(&mut self) -> (Vec<String>, Vec<String>) {
        let settings = self.project.settings();
        if settings.evidence_files().next().is_none() {
            return Default::default();
        }
        let inputs = Inputs {
            root: self.project.root(),
            profiles: &settings.profile,
            remarks: &settings.remarks,
            binaries: &settings.binary,
            class_files: &self.project.class_files(),
        };
        let Gathered { facts, mut warnings, errors } = devirt_evidence::gather(&self.database, &inputs);
        self.context.evidence = Some(Evidence::store(&mut self.database, self.context.evidence, facts));
        warnings.extend(self.analysis().evidence_warnings());
        (warnings, errors)
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis { db: &self.database, context: &self.context }
    }
}

/// What a project's settings ask of the analysis.
fn context_of(project: &Project) -> Result<Context> {
    project.check_rule_names(&Vec::from_iter(RULES.iter().map(|rule| rule.name).chain(["default"])))?;
    let settings = project.settings();
    let mut select = settings.select.clone().unwrap_or_else(|| vec!["default".to_owned()]);
    let (mut ignore, mut levels) = (settings.ignore.clone(), Vec::new());
    for (name, &level) in &settings.rules {
        let rule = Rule::named(name).ok_or_else(|| anyhow!("`{name}` is not one rule, so it cannot have a level"))?;
        let level = level_of(level);
        levels.extend(level.map(|level| (rule, level)));
        // A level turns a rule on or off, unless `select` says otherwise in so many words.
        match level {
            Some(_) if settings.select.is_none() => select.push(name.clone()),
            None if !select.contains(name) => ignore.push(name.clone()),
            _ => {}
        }
    }
    if select.is_empty() {
        ignore.push("all".to_owned());
    }
    let rules = RuleSet::new(&select, &ignore).map_err(anyhow::Error::msg)?;
    let is_selected = |wanted: &str| settings.select.iter().flatten().any(|name| name == wanted);
    let guessing = match (is_selected("hot-call"), is_selected("all")) {
        (true, _) => Guessing::Fixes,
        (false, true) => Guessing::Reports,
        (false, false) => Guessing::Off,
    };
    Ok(Context {
        rules,
        levels,
        baseline: Default::default(),
        evidence: None,
        guessing,
        reports_generated: select.iter().any(|name| name == "all"),
    })
}

fn baseline_of(project: &Project) -> Result<Baseline, String> {
    let (path, text) = project.baseline();
    text.map_or(Ok(Baseline::default()), Baseline::parse)
        .map_err(|fault| format!("{} {fault}", project.database_path(path)))
}

fn level_of(level: RuleLevel) -> Option<Level> {
    match level {
        RuleLevel::Off => None,
        RuleLevel::Hint => Some(Level::Hint),
        RuleLevel::Info => Some(Level::Info),
        RuleLevel::Warning => Some(Level::Warning),
        RuleLevel::Error => Some(Level::Error),
    }
}
