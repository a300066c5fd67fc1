//! Commands that the user can paste into their shell.

use crate::escape::reorders_text;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shell {
    Posix,
    Powershell,
    Cmd,
}

impl Shell {
    /// Git Bash sets the first of these variables, and `cmd` the second.
    fn of_user() -> Shell {
        match ["MSYSTEM", "PROMPT"].map(|name| std::env::var_os(name).is_some()) {
            [is_bash, _] if is_bash || !cfg!(windows) => Shell::Posix,
            [_, true] => Shell::Cmd,
            _ => Shell::Powershell,
        }
    }

    fn quote(self, word: &str) -> String {
        let is_plain = |symbol: char| symbol.is_alphanumeric() || "-_./\\:".contains(symbol);
        match (self, shell_words::quote(word)) {
            // Bash and zsh take these escapes, so the command still works and shows what it holds.
            (Shell::Posix, _)
                if word.contains(|symbol: char| symbol.is_control() || reorders_text(symbol)) =>
            {
                let mut quoted = String::from("$'");
                for symbol in word.chars() {
                    if symbol.is_control() || reorders_text(symbol) || "'\\".contains(symbol) {
                        quoted.extend(
                            symbol
                                .to_string()
                                .bytes()
                                .map(|byte| format!("\\x{byte:02x}")),
                        );
                    } else {
                        quoted.push(symbol);
                    }
                }
                quoted + "'"
            }
            // The library leaves braces and history expansion to chance.
            (Shell::Posix, bare) if bare == word && word.contains(['{', '!']) => {
                format!("'{word}'")
            }
            (Shell::Posix, quoted) => quoted.into_owned(),
            _ if !word.is_empty() && word.chars().all(is_plain) => word.into(),
            // It takes curly quotes for plain ones, and each is escaped by doubling.
            (Shell::Powershell, _) => {
                let doubled = "'‘’‚‛".chars().fold(word.to_owned(), |word, mark| {
                    word.replace(mark, &format!("{mark}{mark}"))
                });
                format!("'{doubled}'")
            }
            // Nothing escapes a percent sign inside quotes, so it stands outside them.
            (Shell::Cmd, _) => format!("\"{}\"", word.replace('"', "\"\"").replace('%', "\"^%\"")),
        }
    }
}

/// One word of a command, as the user's shell takes it.
pub fn quoted(word: &str) -> String {
    Shell::of_user().quote(word)
}

/// A `pipefuzz` command line that the user's shell takes word for word.
pub fn command_line(subcommand: &str, words: impl IntoIterator<Item = String>) -> String {
    let shell = Shell::of_user();
    words
        .into_iter()
        .fold(format!("pipefuzz {subcommand}"), |line, word| {
            line + " " + &shell.quote(&word)
        })
}

/// The command, made to run from any folder as it does from the present one.
pub fn from_here(command: &str) -> String {
    let Ok(here) = std::env::current_dir() else {
        return command.into();
    };
    let shell = Shell::of_user();
    let here = shell.quote(&here.to_string_lossy());
    match shell {
        Shell::Posix => format!("cd {here} && {command}"),
        Shell::Powershell => format!("cd -LiteralPath {here}; {command}"),
        Shell::Cmd => format!("cd /d {here} && {command}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_keeps_its_words() {
        let line = |shell: Shell| {
            ["$(id) x.py", "{a,b}.c", "plain.py", "it's %a%"]
                .map(|word| shell.quote(word))
                .join(" ")
        };
        assert_eq!(
            line(Shell::Posix),
            r"'$(id) x.py' '{a,b}.c' plain.py 'it'\''s %a%'"
        );
        assert_eq!(
            line(Shell::Powershell),
            "'$(id) x.py' '{a,b}.c' plain.py 'it''s %a%'"
        );
        assert_eq!(
            line(Shell::Cmd),
            r#""$(id) x.py" "{a,b}.c" plain.py "it's "^%"a"^%"""#
        );
    }
}
