# Reads the paths of scripts, and runs each case in each.

function begin_case(new_command, new_options) {
    command = new_command
    options = new_options
    is_open = 1
    expected_count = problem_count = 0
    shown = " print finish "
    verdict = verdict_line = ""
    said_count = 0
    status = expects_warnings = 0
}

function fail(why) {
    if (!case_failed) print "FAILED: " bosskit " " command " " path " " options
    print "  " why
    case_failed = 1
}

function json_value(json, key) {
    if (!match(json, "\"" key "\": *(\"[^\"]*\"|[^,}]*)")) return ""
    json = substr(json, RSTART + length(key) + 3, RLENGTH - length(key) - 3)
    gsub(/^ *"?|"$/, "", json)
    return json
}

# {"frame":3,"event":"shake","on":true} becomes `shake on=true`; a print is just its text.
function describe(json, event) {
    sub(/^[^,]*,"event":"[^"]*"/, "", json)
    sub(/}$/, "", json)
    if (event == "print") {
        json = substr(json, 10, length(json) - 10)
        gsub(/\\"/, "\"", json)
        return json
    }
    if (event == "finish") return "finish " json_value(json, "ending")
    gsub(/,"/, " ", json)
    gsub(/":/, "=", json)
    gsub(/"/, "", json)
    return event json
}

function compare_output(json,    event, frame, text, wanted) {
    event = json_value(json, "event")
    if (!index(shown, " " event " ")) return
    frame = json_value(json, "frame")
    text = describe(json, event)
    if (++seen > expected_count) {
        if (seen <= expected_count + 5) fail("unexpected " frame ": " text)
        return
    }
    wanted = expected_frame[seen]
    if (text != expected_text[seen] "" || (wanted != "" && wanted + 0 != frame + 0)) {
        fail("line " expected_line[seen] ": expected " wanted ": " expected_text[seen] \
             ", but got " frame ": " text)
    }
}

function compare_verdict(json,    got, line, said, i) {
    said = json
    while ((getline line < errors) > 0) said = said "\n" line
    close(errors)
    for (i = 1; i <= said_count; i++) if (!index(said, says[i])) fail("no \"" says[i] "\" in " said)
    got = json_value(json, "verdict")
    if (verdict ~ / /) got = got " " json_value(json, "kind")
    if (got != verdict) fail("expected " verdict ", but got " json)
    if (verdict_line != "" && json !~ "(:|\"line\": *)" verdict_line "[:,}\"]") {
        fail("expected it at line " verdict_line ", but got " json)
    }
}

# Each message is its first line, the excerpt and the hint.
function compare_problems(    line, count, counted, messages, matched, i, j) {
    count = 0
    while ((getline line < errors) > 0) {
        if (line ~ /^[^ ]/) counted = line ~ /(error|fault): / || (expects_warnings && line ~ /warning: /)
        if (line ~ /^[^ ]/ && counted) messages[++count] = line
        else if (counted && line ~ /^ *hint: /) messages[count] = messages[count] "\n" line
    }
    close(errors)
    for (i = 1; i <= problem_count; i++) {
        for (j = 1; j <= count; j++) {
            if (!(j in matched) && index(messages[j], problem_text[i]) &&
                (!problem_line[i] || index(messages[j], path ":" problem_line[i] ":") == 1)) break
        }
        if (j <= count) matched[j] = 1
        else fail("line " problem_line[i] ": expected a message with: " problem_text[i])
    }
    for (j = 1; j <= count; j++) if (!(j in matched)) fail("unexpected " messages[j])
}

function end_case(    shell, line, report, got_status) {
    if (!is_open) return
    is_open = case_failed = seen = 0
    shell = command == "run" ? "--trace -" : "--json"
    if (command == "run" && options !~ /--frames/) shell = shell " --frames 1000"
    # Counting states, not seconds, makes the verdict the same on a busy machine.
    if (command == "check" && options !~ /--states|--seconds/) shell = shell " --states 3000000"
    shell = "'" bosskit "' " command " '" path "' " shell " " options " 2>'" errors "'; echo $?"
    while ((shell | getline line) > 0) {
        if (line ~ /^[0-9]+$/) got_status = line
        else if (command == "run") compare_output(line)
        else report = report line
    }
    close(shell)
    if (seen < expected_count) {
        fail("line " expected_line[seen + 1] ": never got " expected_text[seen + 1])
    }
    if (!expected_count && !problem_count && verdict == "") fail("it expects nothing")
    if (command == "check") compare_verdict(report)
    if (command == "run" || got_status == 2) compare_problems()
    if (got_status != status) fail("expected exit status " status ", but got " got_status)
    cases++
    failures += case_failed
}

function read_directive(word, frame, text, number, follows_code) {
    if (word == "run" || word == "check") {
        end_case()
        begin_case(word, text)
        return
    }
    if (!is_open) begin_case(word == "verdict" ? "check" : "run", "")
    if (word == "show") {
        shown = shown text " "
    } else if (word == "expect") {
        expected_text[++expected_count] = text
        expected_frame[expected_count] = frame
        expected_line[expected_count] = number
    } else if (word == "says") {
        says[++said_count] = text
    } else if (word == "verdict") {
        verdict = text
        if (follows_code) verdict_line = number
        status = text ~ /^fault/ ? 1 : text ~ /^suspected/ ? 3 : 0
    } else {
        problem_text[++problem_count] = text
        problem_line[problem_count] = follows_code ? number : 0
        if (word == "warning") expects_warnings = 1
        else status = word == "error" ? 2 : 1
    }
}

{
    path = $0
    cases_before = cases
    for (number = 1; (getline source < path) > 0; number++) {
        if (!match(source, /\/\/ (run|check|show|expect( [0-9]+)?|error|warning|fault|verdict|says):/)) continue
        split(substr(source, RSTART + 3, RLENGTH - 4), words, " ")
        read_directive(words[1], words[2], substr(source, RSTART + RLENGTH + 1), number,
                       substr(source, 1, RSTART - 1) ~ /[^ \t]/)
    }
    close(path)
    if (!is_open && cases == cases_before) begin_case("run", "")
    end_case()
}

END {
    print cases + 0 " cases, " failures + 0 " failed"
    exit failures > 0 || cases == 0
}
