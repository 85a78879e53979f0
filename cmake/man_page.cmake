# usage: cmake -DBOSSKIT=PROGRAM -DOUTPUT=FILE -P cmake/man_page.cmake
# Writes the man page from the program's own --help, so that the two cannot disagree.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${BOSSKIT} --version OUTPUT_VARIABLE version
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${BOSSKIT} --help OUTPUT_VARIABLE overview COMMAND_ERROR_IS_FATAL ANY)

set(page ".TH BOSSKIT 1 \"\" \"${version}\"
.SH NAME
bosskit \\- run, view, check and compile scripted boss fights
.SH SYNOPSIS
.B bosskit
.I COMMAND FILE
.RI [ OPTIONS ]
.SH DESCRIPTION
FILE is a .boss script or a BulletML .xml file.
A script gives the same fight on every machine, so it can be recorded, rewound and searched.
.SH COMMANDS
")

string(REGEX MATCHALL "\n  [a-z]+" commands "${overview}")
foreach(command IN LISTS commands)
    string(STRIP "${command}" command)
    execute_process(COMMAND ${BOSSKIT} ${command} --help OUTPUT_VARIABLE help ERROR_QUIET)
    string(REPLACE "\\" "\\e" help "${help}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" help "${help}")
    string(REGEX REPLACE "^Usage: " ".SS " help "${help}")
    string(REPLACE "\nOptions:\n" "" help "${help}")
    string(REGEX REPLACE "\n  ((-[a-z], )?--[a-z-]+( [A-Z=.]+)?) +" "\n.TP\n.B \\1\n" help "${help}")
    string(REPLACE "-" "\\-" help "${help}")
    string(REGEX REPLACE "\n\n+" "\n" help "${help}")
    string(APPEND page "${help}")
endforeach()

file(WRITE ${OUTPUT} "${page}.SH EXIT STATUS
.TP
.B 0
All is well.
.TP
.B 1
The fight has a fault, a test fails, a pattern cannot be dodged, two traces differ,
or fmt --check would change a file.
.TP
.B 2
Bad usage or input.
.TP
.B 3
The checker suspects a fault, or could not give the proof that was asked for;
or dodge found neither a way nor a proof.
.SH SEE ALSO
The manual, in share/doc/bosskit/docs.
")
