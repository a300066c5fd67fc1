//! Whose each file in a folder is, and which of a student's files are programs.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use pipefuzz_common::units;
use pipefuzz_runner::compile::{Language, extensions};

use super::layouts::{self, Export, KnownIds, System};
use super::parts::has_usual_stem;
use super::projects::{self, PROJECT_SIGNS, programs};
use super::student::Student;
use super::tool_output;
use super::tree::{self, Content, Folder, Node};
use super::{ProgramSpec, Submission, parts};

/// A folder with this many programs may hold several people's work, and not one person's.
const FEWEST_IN_A_CLASS: usize = 3;
const FILES_NAMED: usize = 4;

#[derive(Default)]
pub(crate) struct Roster {
    pub(crate) submissions: Vec<Submission>,
    /// How the folders were read.
    pub(crate) remarks: Vec<String>,
    /// The name of a folder or an archive that held several of the programs.
    pub(crate) collection: Option<String>,
    /// The learning system that made them, if any did.
    pub(crate) system: Option<System>,
}

impl Roster {
    /// Each file and each folder here is someone's submission, unless a learning system says otherwise.
    pub(super) fn add_class(&mut self, name: &str, mut folder: Folder, known: &KnownIds) {
        match layouts::recognize(&folder, known) {
            Ok(Some(export)) => self.add_export(name, export, &mut folder),
            Ok(None) => {}
            Err(doubt) => self.remarks.push(format!(
                "{name}: {doubt}. So each file or folder in it is taken for one student."
            )),
        }
        // The names in an export are not the students' own yet, so they tell nothing about the files.
        let is_export = |inner: &Folder| matches!(layouts::recognize(inner, known), Ok(Some(_)));
        parts::leave_out_tools(&mut folder, false, &is_export);
        self.leave_out_builds(&mut folder);
        if projects::is_one_project(&folder) {
            let node = Node::new(name.into(), Content::Folder(folder));
            return self.add_student(&node, Student::named_by(name.trim_end_matches('/'), true));
        }
        let are_students = are_students(&folder);
        let is_wrapper = folder.len() == 1;
        let (loose, serving) = projects::loose_programs(&folder);
        let mut loose: HashMap<String, ProgramSpec> = loose
            .into_iter()
            .map(|found| (found.node.name.clone(), found.spec))
            .collect();
        for (key, node) in folder {
            if serving.contains(&key) {
                continue;
            }
            if node.folder().is_none() && !parts::is_no_submission(&node) {
                let spec = loose
                    .remove(&node.name)
                    .unwrap_or_else(|| no_program(&node));
                let student = Student {
                    unread: unread(&node),
                    ..Student::named_by(&node.name, false)
                };
                self.submissions.push(submission(spec, &node, student));
            }
            let Some(inner) = node.folder().filter(|inner| !parts::is_test_data(inner)) else {
                continue;
            };
            let name = node.name.clone();
            let count = programs(inner).len();
            let is_class = if is_export(inner) && (count > 1 || is_wrapper) {
                true
            } else if is_wrapper {
                !inner.is_empty() && !is_one_students(inner)
            } else {
                count >= FEWEST_IN_A_CLASS && !are_students && !node.is_repository
            };
            if count >= FEWEST_IN_A_CLASS && !is_wrapper && !is_export(inner) {
                let whose = if is_class {
                    "a group of students"
                } else {
                    "one student"
                };
                self.remarks.push(format!(
                    "{name} holds {count} programs, and is taken for {whose}."
                ));
            }
            match node.content {
                Content::Folder(inner) if is_class => self.add_class(&name, inner, known),
                _ => self.add_student(&node, Student::named_by(&name, true)),
            }
        }
    }

    /// A student may be called Out or Target. So such a folder is a build only in a project, or if it holds nothing else.
    fn leave_out_builds(&mut self, folder: &mut Folder) {
        let is_project = folder.iter().any(|(name, node)| {
            PROJECT_SIGNS.contains(&name.as_str())
                || (node.source().is_some() && has_usual_stem(node))
        });
        folder.retain(|name, node| {
            if !tool_output::is_named_as_a_build(name, node) {
                return true;
            }
            let files = files_of(node);
            let is_made = |file: &&Node| {
                parts::is_no_submission(file)
                    || matches!(
                        file.content,
                        Content::Executable(_) | Content::ArchivedExecutable(_)
                    )
                    || (file.source().is_some() && !tree::has_source(file))
            };
            let is_build = is_project || (!files.is_empty() && files.iter().all(is_made));
            if is_build
                && node
                    .folder()
                    .is_some_and(|inner| !programs(inner).is_empty())
            {
                self.remarks.push(format!(
                    "{} is taken for a build folder, and left out.",
                    node.name
                ));
            }
            !is_build
        });
    }

    fn add_export(&mut self, name: &str, export: Export, folder: &mut Folder) {
        let system = export.system;
        let all = export.take_from(folder);
        self.remarks.push(format!(
            "{name} is an export from {system}, with {}.",
            units::counted(all.len() as u64, "student")
        ));
        self.system = Some(system);
        for mut work in all {
            if let Content::Folder(files) = &mut work.files.content {
                parts::leave_out_tools(files, false, &|_| false);
            }
            work.student.key = format!("{name}\0{}", work.student.key);
            self.add_student(&work.files, work.student);
        }
    }

    /// Two students with one name and no ids could not be told apart in the grades.
    pub(super) fn doubt_namesakes(&mut self) {
        let mut keys = HashMap::<(String, String), HashSet<String>>::new();
        let person = |student: &Student| (student.name.clone(), student.id.clone());
        for Submission { student, .. } in &self.submissions {
            keys.entry(person(student))
                .or_default()
                .insert(student.key.clone());
        }
        for Submission { student, .. } in &mut self.submissions {
            let count = keys[&person(student)].len();
            if count > 1 && student.doubt.is_none() {
                student.doubt = Some(format!(
                    "{count} submissions would be by someone called {}. Give each student's file or folder a name of its own.",
                    student.name
                ));
            }
        }
    }

    fn add_student(&mut self, node: &Node, mut student: Student) {
        let programs = node.folder().map(programs).unwrap_or_default();
        student.unread = unread(node);
        if student.has_pasted_code || (student.has_typed_text && programs.is_empty()) {
            student.unread.push("text or a link was typed in, which pipefuzz does not run; save the code as a source file".into());
        }
        if programs.is_empty() {
            self.submissions
                .push(submission(no_program(node), node, student));
            return;
        }
        self.remarks.extend(
            student
                .unread
                .iter()
                .map(|why| format!("{}: {why}.", student.name)),
        );
        self.submissions
            .extend(programs.into_iter().map(|found| Submission {
                spec: found.spec,
                student: student.clone(),
                file: found.node.own_name.clone(),
            }));
    }
}

fn submission(spec: ProgramSpec, node: &Node, student: Student) -> Submission {
    let file = if node.folder().is_some() {
        String::new()
    } else {
        node.own_name.clone()
    };
    Submission {
        spec,
        student,
        file,
    }
}

/// Whether the folders in it are students, and not groups of students.
fn are_students(folder: &Folder) -> bool {
    let mut folders = 0;
    let mut small = 0;
    let mut names = HashMap::<String, usize>::new();
    for inner in folder.values().filter_map(Node::folder) {
        folders += 1;
        small += usize::from((1..FEWEST_IN_A_CLASS).contains(&programs(inner).len()));
        let own: HashSet<String> = inner
            .values()
            .filter(|node| tree::has_program(node))
            .map(|node| parts::stem_and_extension(&node.own_name).0.to_lowercase())
            .collect();
        for name in own {
            *names.entry(name).or_default() += 1;
        }
    }
    // A student is in one group only, so names that come again are those of attempts.
    let repeated: usize = names.values().filter(|&&count| count > 1).sum();
    2 * small > folders || 2 * repeated > names.values().sum()
}

/// Whether the only folder that there is holds one student's work, and not the class.
fn is_one_students(folder: &Folder) -> bool {
    matches!(&programs(folder)[..], [only] if has_usual_stem(only.node) && folder.contains_key(&only.node.own_name))
}

fn files_of(node: &Node) -> Vec<&Node> {
    node.folder().map_or(vec![node], |folder| {
        tool_output::own_files(folder)
            .into_iter()
            .map(|(file, _)| file)
            .collect()
    })
}

fn unread(node: &Node) -> Vec<String> {
    let why = |file: &Node| {
        if let Content::Closed(why) = &file.content {
            Some(why.clone())
        } else {
            None
        }
    };
    files_of(node).into_iter().filter_map(why).collect()
}

fn no_program(node: &Node) -> ProgramSpec {
    let names: Vec<&str> = files_of(node)
        .iter()
        .map(|file| file.own_name.as_str())
        .collect();
    let misnamed = names.iter().find_map(|name| {
        let (stem, _) = name.rsplit_once('.')?;
        Language::of(Path::new(stem))
            .map(|_| format!("{name} is not named as a source is; rename it to {stem}"))
    });
    let reason = unread(node)
        .into_iter()
        .next()
        .or(misnamed)
        .unwrap_or_else(|| match names.len() {
            _ if matches!(node.content, Content::Link) => {
                "it is a link to a folder or to nothing, which is not followed".into()
            }
            0 => "it holds no file of its own".into(),
            count => {
                let more = if count > FILES_NAMED {
                    " and others"
                } else {
                    ""
                };
                format!(
                    "it has no {} file, only {}{more}",
                    extensions(),
                    names[..count.min(FILES_NAMED)].join(", ")
                )
            }
        });
    ProgramSpec::NoProgram {
        name: node.name.clone(),
        reason,
    }
}
