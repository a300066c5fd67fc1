//! What a source's words say about it, without a compiler.

use super::lexer::{split, tokens};
use super::{Form, Language};

/// In lower case, since Pascal takes any.
const READS_INPUT: &str = "cin scanf scanf_s getchar getchar_unlocked gets stdin input read open fileinput readfilesync \
    readline readln readlnornull readtoend openstandardinput filedescriptor scan scanln";
const PRINTS: &str = "print stdout console writeln write";

fn has_one_of(list: &str, words: &[&str]) -> bool {
    let is_listed = |word: &&str| {
        list.split(' ')
            .any(|listed| listed.eq_ignore_ascii_case(word))
    };
    words.iter().any(is_listed)
}

pub fn reads_input(code: &str) -> bool {
    code.contains("System.in") || has_one_of(READS_INPUT, &tokens(code))
}

impl Language {
    /// Whether it has a `main`, or is a script that both reads and prints.
    pub fn is_whole_program(&self, text: &str) -> bool {
        let code = split(text, self.line_comment).code;
        let words = tokens(&code);
        match self.form {
            Form::StartsAt(name) => words.windows(2).any(|pair| pair == [name, "("]),
            Form::Script => has_one_of(PRINTS, &words) && reads_input(&code),
            Form::Binary => true,
        }
    }
}
