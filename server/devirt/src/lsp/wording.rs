//! Messages name a setting by its flag. An editor has no flags, so here they get the setting's name.

/// Each flag with the name of its setting under `devirt.`, and the value that belongs to it.
const SETTINGS: [(&str, &str); 8] = [
    ("--world closed", "world = closed"),
    ("--world open", "world = open"),
    ("--world", "world"),
    ("--classpath", "classpath"),
    ("--compile-commands", "compileCommands"),
    ("--profile", "profile"),
    ("--remarks", "remarks"),
    ("--binary", "binary"),
];

pub fn for_editor(message: &str) -> String {
    let mut message = message.to_owned();
    for (flag, name) in SETTINGS {
        if message.contains(flag) {
            let (bare, quoted, setting) = (format!(" {flag}"), format!("`{flag}`"), format!("`devirt.{name}`"));
            message = message.replace(&bare, &format!(" {quoted}"));
            message = message.replace(&format!("pass {quoted}"), &format!("set {setting}")).replace(&quoted, &setting);
        }
    }
    message
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_devirts_own_flags_become_settings() {
        assert_eq!(for_editor("build it or pass --classpath"), "build it or set `devirt.classpath`");
        assert_eq!(for_editor("`--world closed` says otherwise"), "`devirt.world = closed` says otherwise");
        let foreign = "in a--profile.h, pass `--param=max-devirt-targets=1`";
        assert_eq!(for_editor(foreign), foreign);
    }
}
