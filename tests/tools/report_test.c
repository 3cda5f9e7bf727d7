/* The HTML page and the JUnit file, as a browser reads them. */
#include "tests/harness.h"
#include "tests/tools/samples.h"
#include "tools/report/report.h"

#define HOSTILE "</summary><script>document.title='run'</script>\"'&"

/* Loads `file` in a frame, and gives what the script's `answer` is when `page` is its document. */
static const char *ask_browser(Sandbox *box, const char *file, const char *script)
{
    require_program(box, "chromium");
    sandbox_write(box, "driver.html",
                  str_format(&box->arena,
                             "<iframe src='%s'></iframe><script>onload = () => {"
                             "const page = frames[0].document, answer = []; %s;"
                             "document.body.textContent = answer.join('|'); }</script>",
                             file, script)
                      .ptr);
    const Ran ran =
        sandbox_run(box, "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --no-first-run "
                         "--disable-background-networking --allow-file-access-from-files "
                         "--user-data-dir=$PWD/profile --dump-dom file://$PWD/driver.html");
    assert_status(ran, 0);
    return ran.out;
}

static void write_reports(Sandbox *box)
{
    sandbox_write(box, "in.ll", RIGHT("_right") WRONG("_wrong") UNSUPPORTED("_odd"));
    assert_status(sandbox_run(box, "peepverify in.ll --quiet --report r.html --junit r.xml"), 1);
}

static void the_page_filters_and_marks(void **state)
{
    write_reports(*state);
    const char *answer = ask_browser(
        *state, "r.html",
        "const get = id => page.getElementById(id);"
        "const shown = () => [...page.querySelectorAll('tbody tr')]"
        "    .filter(row => row.offsetHeight).map(row => row.className).join();"
        "const set = (id, value) => { get(id).value = value;"
        "    get(id).dispatchEvent(new Event('input')); answer.push(shown()); };"
        "answer.push(shown()); set('verdict', 'refuted'); set('verdict', ''); set('text', 'SHL');"
        "answer.push(get('shown').textContent, page.querySelectorAll('.chart i').length,"
        "    [...page.querySelectorAll('mark')].map(mark => mark.textContent.split(' =')[0]),"
        "    page.querySelectorAll('[src], [href]').length); set('text', '');"
        "answer.push(page.querySelector('.unsupported q').checkVisibility())");
    assert_contains(answer, "proved,refuted,unsupported|refuted|proved,refuted,unsupported|proved|"
                            "1 of 3 shown|12|i8 %r,i8 %r|0|proved,refuted,unsupported|true");
}

static void junit_counts_what_did_not_pass(void **state)
{
    write_reports(*state);
    const char *xml = sandbox_read(*state, "r.xml");
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"1\"");
    assert_contains(xml, "<testcase name=\"wrong\" classname=\"in.ll:9\"");
    assert_contains(xml, "<error type=\"unsupported\"");
}

static void text_stays_text(void **state)
{
    Sandbox *box = *state;
    const Str hostile = STR(HOSTILE), binary = STR("\0\x1b\xff]]>");
    Report report = {.title = HOSTILE};
    report_add(&report, &(ReportEntry){hostile,
                                       hostile,
                                       {VERDICT_REFUTED, .reason = binary, .example = hostile},
                                       .before = hostile,
                                       .after = binary});
    assert_true(
        report_write(&report, sandbox_path(box, "r.html"), sandbox_path(box, "r.xml"), &(Diag){0}));
    report_release(&report);
    const char *answer = ask_browser(
        box, "r.html",
        "const request = new XMLHttpRequest(); request.open('GET', 'r.xml', false); request.send();"
        "const name = request.responseXML.querySelector('testcase').getAttribute('name');"
        "answer.push(page.scripts.length, name.length, page.title == name,"
        "    page.querySelector('summary').firstChild.data == name,"
        "    page.querySelector('summary q').textContent.slice(0, 9))");
    assert_contains(answer,
                    str_format(&box->arena, "1|%zu|true|true|\\00\\1B\\FF", hostile.len).ptr);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_page_filters_and_marks),
        SANDBOXED(junit_counts_what_did_not_pass),
        SANDBOXED(text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
