using System;
using System.Collections.Generic;

namespace Bosskit
{
    /// <summary>How a fight stands.</summary>
    public enum Status { Running, Finished, Faulted }

    /// <summary>A call was mistaken, and has changed nothing.</summary>
    public class BosskitException : Exception
    {
        public BosskitException(string message) : base(message) { }
    }

    /// <summary>A script has errors. The message has them as the command prints them.</summary>
    public sealed class ScriptException : BosskitException
    {
        internal ScriptException(string message, IReadOnlyList<Diagnostic> diagnostics, IReadOnlyList<string> files)
            : base(message.TrimEnd()) => (Diagnostics, Files) = (diagnostics, files);

        public IReadOnlyList<Diagnostic> Diagnostics { get; }

        /// <summary>The files that it asked for, even those that are missing.</summary>
        public IReadOnlyList<string> Files { get; }
    }

    /// <summary>An error or a warning. Lines and columns count from 1.</summary>
    public sealed class Diagnostic
    {
        internal Diagnostic(in Native.Diagnostic found)
        {
            (Code, File) = (Native.Text(found.Code), Native.Text(found.File));
            (Message, Hint) = (Native.Text(found.Message), Native.Text(found.Hint));
            (Line, Column, EndLine, EndColumn) = (found.Line, found.Column, found.EndLine, found.EndColumn);
            IsError = found.IsError != 0;
        }

        public bool IsError { get; }
        /// <summary>Such as "unknown-name". It is the same in every release.</summary>
        public string Code { get; }
        public string File { get; }
        public int Line { get; }
        public int Column { get; }
        public int EndLine { get; }
        public int EndColumn { get; }
        public string Message { get; }
        public string Hint { get; }

        public override string ToString() => $"{File}:{Line}:{Column}: {(IsError ? "error" : "warning")}: {Message}";
    }

    /// <summary>What stopped a fight.</summary>
    public sealed class Fault
    {
        internal Fault(in Native.Fault found, string report) =>
            (File, Line, Frame, Report) = (Native.Text(found.Place.File), found.Place.Line, found.Frame, report);

        /// <summary>From the folder of the main script.</summary>
        public string File { get; }
        public int Line { get; }
        public int Frame { get; }
        /// <summary>The cause and the line of source, as the command prints them.</summary>
        public string Report { get; }

        public override string ToString() => Report;
    }

    /// <summary>What <see cref="Script.Check"/> found.</summary>
    public sealed class Findings
    {
        internal Findings(IntPtr found)
        {
            Verdict = Native.Text(Native.bk_findings_verdict(found));
            Report = Native.Text(Native.bk_findings_report(found));
            Json = Native.Text(Native.bk_findings_json(found));
            Replay = Native.Text(Native.bk_findings_replay(found));
        }

        /// <summary>"proved", "fault", "suspected" or "none-found".</summary>
        public string Verdict { get; }
        public string Report { get; }
        public string Json { get; }
        /// <summary>Leads to the fault or suspect; empty if there is none.</summary>
        public string Replay { get; }
    }
}
