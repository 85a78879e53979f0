using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Bosskit
{
    /// <summary>A compiled script. Any number of fights, on any threads, may play one.</summary>
    public sealed unsafe class Script : IDisposable
    {
        private static readonly Native.FileReader ReadFileForLibrary = ReadFile;

        internal ScriptHandle Handle { get; }

        /// <summary>The release of the native library, such as "0.2.0".</summary>
        public static string Version => Native.Text(Native.bk_version());

        /// <summary>Its warnings.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }

        /// <summary>The path of each file that it needs: those to watch for a reload.</summary>
        public IReadOnlyList<string> Files { get; }

        /// <summary>All that it declares. The name with the id 1 comes first.</summary>
        public IReadOnlyList<NameInfo> Names { get; }

        /// <summary>The frames a second that it is written for, and so how often to step its fights.</summary>
        public int Rate => Native.bk_script_rate(Handle);

        private Script(ScriptHandle handle, bool isValid)
        {
            Handle = handle;
            var diagnostics = new List<Diagnostic>();
            while (Native.bk_script_get_diagnostic(handle, diagnostics.Count, out var found) != 0)
                diagnostics.Add(new Diagnostic(found));
            var files = new List<string>();
            for (IntPtr path; (path = Native.bk_script_file(handle, files.Count)) != IntPtr.Zero;)
                files.Add(Native.Text(path));
            if (!isValid)
                using (handle)
                    throw new ScriptException(Native.Text(Native.bk_script_report(handle)), diagnostics, files);
            (Diagnostics, Files, Names) = (diagnostics, files, NameInfo.ListAll(handle));
        }

        /// <summary>Compiles a .boss or BulletML file from the disk.</summary>
        /// <exception cref="ScriptException">It has errors.</exception>
        public static Script Compile(string path) =>
            Compile(path, file => File.Exists(file) ? File.ReadAllBytes(file) : null);

        /// <summary>Compiles a script whose files come from <paramref name="read"/>, which gives null for a missing one.</summary>
        /// <exception cref="ScriptException">It has errors.</exception>
        public static Script Compile(string path, Func<string, byte[]?> read)
        {
            var reading = new Reading(read);
            ScriptHandle handle = New(path);
            GCHandle context = GCHandle.Alloc(reading);
            Native.bk_script_set_reader(handle, ReadFileForLibrary, GCHandle.ToIntPtr(context));
            bool isValid = Native.bk_script_compile(handle) != 0;
            Native.bk_script_set_reader(handle, null, IntPtr.Zero);
            context.Free();
            if (reading.Failure != null)
                using (handle)
                    reading.Failure.Throw();
            return new Script(handle, isValid);
        }

        /// <summary>Compiles a script that uses no files but the standard library's.</summary>
        /// <exception cref="ScriptException">It has errors.</exception>
        public static Script FromText(string text, string path = "script.boss") =>
            Compile(path, file => file == path ? Encoding.UTF8.GetBytes(text) : null);

        /// <summary>
        /// Takes an image that this release's <c>bosskit build</c> wrote. It has no types, so its
        /// fights cannot be recorded or reloaded.
        /// </summary>
        /// <exception cref="ScriptException">It is damaged, or another release's.</exception>
        public static Script FromImage(ReadOnlySpan<byte> image)
        {
            ScriptHandle handle = New("the image");
            fixed (byte* bytes = &MemoryMarshal.GetReference(image))
                return new Script(handle, Native.bk_script_load_image(handle, bytes, image.Length) != 0);
        }

        /// <summary>The value that stands for a string, which must be written in the script.</summary>
        public Text FindText(string text) =>
            Native.bk_script_find_text(Handle, Native.Utf8(text), out int word) != 0
                ? new Text(word)
                : throw new BosskitException($"the script has no text \"{text}\"");

        /// <summary>Searches for softlocks, as <c>bosskit check</c> does, on this thread.</summary>
        /// <param name="bot">Plays the game's part.</param>
        /// <param name="replay">The search starts from its end.</param>
        /// <param name="states">About how many states to visit.</param>
        public Findings Check(string? bot = null, string? replay = null, int states = 200_000)
        {
            if (states < 1) throw new ArgumentOutOfRangeException(nameof(states));
            IntPtr found = Native.bk_script_check(
                Handle, bot == null ? null : Native.Utf8(bot), replay == null ? null : Native.Utf8(replay), states);
            var findings = new Findings(found);
            Native.bk_findings_free(found);
            return findings.Verdict != "error" ? findings : throw new BosskitException(findings.Report.Trim());
        }

        /// <summary>Lets go of the script. Its fights go on.</summary>
        public void Dispose() => Handle.Dispose();

        private static ScriptHandle New(string path)
        {
            ScriptHandle handle = Native.bk_script_new(Native.Utf8(path));
            return handle.IsInvalid ? throw new BosskitException("out of memory") : handle;
        }

        private sealed class Reading
        {
            public Reading(Func<string, byte[]?> read) => Read = read;

            public Func<string, byte[]?> Read { get; }
            public ExceptionDispatchInfo? Failure { get; set; }
        }

        // An exception must not pass through C, so it waits until the compiler has returned.
        [MonoPInvokeCallback(typeof(Native.FileReader))]
        private static void ReadFile(IntPtr context, IntPtr script, IntPtr path)
        {
            var reading = (Reading)GCHandle.FromIntPtr(context).Target;
            try
            {
                byte[]? bytes = reading.Read(Native.Text(path));
                if (bytes != null && Native.bk_script_add_file(script, path, bytes, bytes.Length) == 0)
                    throw new BosskitException("out of memory");
            }
            catch (Exception failure)
            {
                reading.Failure ??= ExceptionDispatchInfo.Capture(failure);
            }
        }
    }
}
