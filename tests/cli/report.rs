//! `report.html` and `show --svg`.

use crate::workspace::Workspace;

pub(crate) const BROWSER: &str = "chromium --headless --disable-gpu --no-first-run --disable-quic --disable-sync \
    --disable-background-networking --disable-component-update --allow-file-access-from-files \
    $([ $EUID = 0 ] && echo --no-sandbox) --user-data-dir=$(mktemp -d -p .) --dump-dom";

fn run_with_markup_for_a_name() -> Workspace {
    let workspace = Workspace::new();
    workspace.write_script(
        "<b>x.sh",
        "echo '<script>document.title=1</script>'; echo '</pre><img src=x>' >&2",
    );
    workspace
        .run("fuzz '<b>x.sh' --solver faulty/never-plus --solver trace-simulate --seed 1 --cases 40 --out run")
        .exits(1);
    workspace
}

#[test]
fn the_page_stands_alone_and_keeps_names_and_output_as_text() {
    let page = run_with_markup_for_a_name().read("run/report.html");
    for markup in ["<b>", "<script", "<img", "<link", "url(", "href=\"http"] {
        assert!(!page.contains(markup), "{markup}");
    }
    for part in [
        "&lt;b&gt;x.sh",
        "&lt;script&gt;",
        "2 of 3 solvers failed",
        "class=\"right\"",
        "class=\"wrong\"",
        "median time",
        "pipefuzz bench",
        "class=\"chart\"",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn each_command_runs_from_any_folder_as_it_stands_on_the_page() {
    let workspace = run_with_markup_for_a_name();
    for shard in 0..2 {
        workspace
            .run(&format!(
                "fuzz '<b>x.sh' --seed 1 --cases 4 --shard {shard}/2 --out s{shard}"
            ))
            .exits(1);
    }
    workspace.run("merge s0 s1 --out 'all of it'").exits(1);
    for page in ["run", "all of it"].map(|run| workspace.read(&format!("{run}/report.html"))) {
        let boxes = page
            .split(r#"<pre class="command">"#)
            .skip(1)
            .map(|rest| rest.split_once("</pre>").unwrap().0);
        let commands = boxes.map(|text| {
            text.replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&")
        });
        let run = |command: String| {
            workspace
                .shell(&format!("cd cases && {command}"))
                .exits(1)
                .says("1 of 1 solver failed")
        };
        assert!(commands.map(run).count() >= 2);
    }
}

#[test]
fn the_narrowest_failure_leads_and_all_charts_have_one_scale() {
    let workspace = Workspace::new();
    let solvers = "--solver faulty/never-plus --solver faulty/counts-cities --solver brute-force";
    workspace
        .run(&format!(
            "fuzz {solvers} --profile loose --seed 1 --cases 3000 --out run"
        ))
        .exits(1);
    let page = workspace.read("run/report.html");
    let after = |mark: &str, end: &str| {
        page.split(mark)
            .skip(1)
            .map(|rest| rest.split(end).next().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        after(r#"data-label="wrong from">"#, "<"),
        ["strict", "statement", ""]
    );
    assert!(after("<article", "</p>")[0].ends_with("strict"));
    let axes = after(r#"<svg class="chart""#, "<polyline");
    assert!(
        axes.len() == 3
            && axes
                .iter()
                .all(|axis| axis.split("</title>").nth(1) == axes[0].split("</title>").nth(1))
    );
}

#[test]
fn a_picture_has_a_pipe_for_each_block_and_the_answer_in_the_gap() {
    let picture = Workspace::new()
        .run("show --svg cases/valid/one-row.in")
        .exits(0);
    picture
        .says(r#"<path class="pipe" d="M40 30Q50 30 60 30M80 30Q90 30 100 30">"#)
        .says(r#"<path class="right" d="M60 30Q70 30 80 30">"#);
}

/// The page allows no script, so a frame around it does the measuring.
const PROBE: &str = r#"<iframe src="run/report.html" width="360" height="800" onload="
    const page = this.contentDocument, root = page.documentElement;
    document.body.textContent = JSON.stringify({
        name: page.querySelector('#verdicts tbody th').textContent,
        injected: page.querySelectorAll('b, script, img').length,
        fits: [root, ...page.querySelectorAll('div.scroll')].every(box => box.scrollWidth <= box.clientWidth),
        drawn: page.querySelector('.pipes .pipe').getTotalLength() > 0 && page.querySelector('.pipes').clientHeight > 20,
        background: getComputedStyle(page.body).backgroundColor,
    })"></iframe>"#;

#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_it_on_a_narrow_screen_in_light_and_dark() {
    let workspace = run_with_markup_for_a_name();
    workspace.write("probe.html", PROBE);
    for (scheme, background) in [(1, "255, 255, 255"), (0, "15, 20, 25")] {
        let script = format!("{BROWSER} --blink-settings=preferredColorScheme={scheme} probe.html");
        let expected = format!(
            r#"{{"name":"&lt;b&gt;x.sh","injected":0,"fits":true,"drawn":true,"background":"rgb({background})"}}"#
        );
        workspace.shell(&script).exits(0).says(&expected);
    }
}
