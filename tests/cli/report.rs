//! `report.html` and `show --svg`.

use crate::workspace::Workspace;

fn run_with_markup_for_a_name() -> Workspace {
    let workspace = Workspace::new();
    workspace.write_script("<b>x.sh", "echo '<script>document.title=1</script>'; echo '</pre><img src=x>' >&2");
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
        "class=\"chart\"",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn a_picture_has_a_pipe_for_each_block_and_the_answer_in_the_gap() {
    let picture = Workspace::new().run("show --svg cases/valid/one-row.in").exits(0);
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
        fits: root.scrollWidth <= root.clientWidth,
        drawn: page.querySelector('.pipes .pipe').getTotalLength() > 0 && page.querySelector('.pipes').clientHeight > 20,
        background: getComputedStyle(page.body).backgroundColor,
    })"></iframe>"#;

#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_it_on_a_narrow_screen_in_light_and_dark() {
    let workspace = run_with_markup_for_a_name();
    workspace.write("probe.html", PROBE);
    for (scheme, background) in [(1, "255, 255, 255"), (0, "15, 20, 25")] {
        let script = format!(
            "chromium --headless --disable-gpu --no-first-run --disable-quic --disable-background-networking --disable-sync \
             --disable-component-update --allow-file-access-from-files $([ $EUID = 0 ] && echo --no-sandbox) \
             --user-data-dir=profile-{scheme} --blink-settings=preferredColorScheme={scheme} --dump-dom probe.html"
        );
        let expected = format!(
            r#"{{"name":"&lt;b&gt;x.sh","injected":0,"fits":true,"drawn":true,"background":"rgb({background})"}}"#
        );
        workspace.shell(&script).exits(0).says(&expected);
    }
}
