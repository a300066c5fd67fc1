//! Python, JavaScript and Pascal, where a source names the modules that it uses.

use std::path::Path;

use super::{Gathering, Role, folder_of, has_extension};
use crate::compile::lexer::{split, tokens};

/// The modules of Python and Node.js that solutions use.
pub const USUAL_MODULES: &str = "array bisect collections copy dataclasses decimal enum fileinput fractions functools heapq io \
    itertools math numpy operator os pprint queue random re string sys threading time typing fs path readline util";
const JAVASCRIPT_ENDINGS: [&str; 4] = ["", ".js", ".json", "/index.js"];

pub(in crate::compile) fn gather_python(gathering: &mut Gathering) {
    let mut next = 0;
    while let Some((file, text)) = gathering.source(next) {
        for module in python_imports(&text) {
            let dotted = module.trim_start_matches('.');
            let folder = match module.len() - dotted.len() {
                0 => Some(folder_of(&gathering.main).to_owned()),
                levels => file.ancestors().nth(levels).map(Path::to_owned),
            };
            if let Some(folder) = folder {
                take_python_module(gathering, &folder, dotted);
            }
        }
        next += 1;
    }
}

fn take_python_module(gathering: &mut Gathering, folder: &Path, dotted: &str) {
    let mut path = folder.to_owned();
    for name in dotted.split('.') {
        let file = path.join(format!("{name}.py"));
        path.push(name);
        // A folder of solutions may well have a `queue.py`, which solves a task about queues.
        let is_usual = USUAL_MODULES.split_whitespace().any(|usual| usual == name);
        let is_program = |text: &str| gathering.language.is_whole_program(text);
        if is_usual
            && gathering.finder.has(&file)
            && gathering
                .finder
                .text(&file)
                .is_some_and(|text| is_program(&text))
        {
            return;
        }
        if !gathering.take(&path.join("__init__.py"), Role::Unit)
            && gathering.take(&file, Role::Unit)
        {
            return;
        }
    }
}

/// Each name that may be a module's, with its dots.
fn python_imports(text: &str) -> Vec<String> {
    let code = split(text, "#").code.replace("\\\n", " ");
    let mut modules = Vec::new();
    let mut statements = code.split(['\n', ';', ':']);
    while let Some(first) = statements.next() {
        let mut statement = first.trim().to_owned();
        if !statement.starts_with("import") && !statement.starts_with("from") {
            continue;
        }
        while statement.contains('(')
            && !statement.contains(')')
            && let Some(more) = statements.next()
        {
            statement += more;
        }
        let words = tokens(&statement);
        let Some(import) = words.iter().position(|&word| word == "import") else {
            continue;
        };
        let mut package = words[..import].get(1..).unwrap_or_default().concat();
        if package.ends_with(|last| last != '.') {
            package.push('.');
        }
        for item in words[import + 1..].split(|&word| word == ",") {
            let name = item
                .split(|&word| word == "as")
                .next()
                .unwrap_or_default()
                .concat();
            modules.push(package.clone() + name.trim_matches(['(', ')']));
        }
    }
    modules
}

pub(in crate::compile) fn gather_javascript(gathering: &mut Gathering) {
    gathering.widen_past_src();
    let mut next = 0;
    while let Some((file, text)) = gathering.source(next) {
        for name in split(&text, "//").strings {
            if !name.starts_with("./") && !name.starts_with("../") {
                continue;
            }
            let start = name.as_ptr().addr() - text.as_ptr().addr();
            let before = text[..start].trim_end_matches(['"', '\'', '`', '(', ' ', '\n']);
            if !["require", "from", "import"]
                .iter()
                .any(|word| before.ends_with(word))
            {
                continue;
            }
            for ending in JAVASCRIPT_ENDINGS {
                let module = folder_of(&file).join(format!("{name}{ending}"));
                let is_module = has_extension(&module, &["js", "cjs", "mjs", "json"]);
                if is_module && gathering.take(&module, Role::Unit) {
                    break;
                }
            }
        }
        next += 1;
    }
}

pub(in crate::compile) fn gather_pascal(gathering: &mut Gathering) {
    let folder = gathering.root.clone();
    let mut next = 0;
    while let Some((_, text)) = gathering.source(next) {
        let code = split(&text, "//").code.to_lowercase();
        for statement in tokens(&code).split(|&word| word == ";") {
            for unit in statement.iter().skip_while(|&&word| word != "uses").skip(1) {
                for name in &gathering.finder.entries(&folder).files {
                    let lower = name.to_lowercase();
                    if lower == format!("{unit}.pas") || lower == format!("{unit}.pp") {
                        gathering.take(&folder.join(name), Role::Included);
                    }
                }
            }
        }
        next += 1;
    }
}
