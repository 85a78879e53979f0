using System;
using System.Runtime.InteropServices;

namespace Bosskit
{
    /// <summary>bosskit/binding.h, and the parts of bosskit.h that it needs.</summary>
    internal static unsafe class Native
    {
        private const string Library = "bosskit-binding";
        private const CallingConvention C = CallingConvention.Cdecl;

        // Debian's Mono cannot index or pin a ReadOnlySpan, so the package uses MemoryMarshal for both.
        // C's bool is one byte, and its strings are given as bytes, so that nothing is marshalled.
        public static byte[] Utf8(string text) => text.Contains('\0', StringComparison.Ordinal)
            ? throw new ArgumentException("The text holds a zero character.", nameof(text))
            : System.Text.Encoding.UTF8.GetBytes(text + "\0");

        public static string Text(IntPtr utf8) => Marshal.PtrToStringUTF8(utf8) ?? "";

        [UnmanagedFunctionPointer(C)]
        public delegate void FileReader(IntPtr context, IntPtr script, IntPtr path);
        [UnmanagedFunctionPointer(C)]
        public delegate byte Answerer(IntPtr context, uint id, uint actor, int* arguments, int* result);

#pragma warning disable CS0649 // The library fills these in.
        public struct Diagnostic
        {
            public IntPtr Code, File, Message, Hint;
            public int Line, Column, EndLine, EndColumn, IsError;
        }

        public struct Name
        {
            public IntPtr Text, Type, Arguments;
            public NameKind Kind;
            public NameRole Role;
            public int Owner;
            public NameTraits Traits;
            public int Words, ArgumentWords;
        }

        public struct TypeInfo
        {
            public IntPtr Name;
            public ValueKind Kind;
            public int Words, Low, High, Count;
        }

        public struct TypePart
        {
            public IntPtr Name, Type;
            public int Offset;
        }

        public struct Event
        {
            public int Id;
            public uint Actor;
            public int* Values;
            public int Count;
        }

        public struct Call
        {
            public int* Arguments;
            public int Act;
            public uint Actor, Id;
        }

        public struct Bullets
        {
            public int Kind, Count, Dropped, Radius, Length, Warn;
            public int* X, Y, Angle, Speed, Born;
        }

        public struct BulletKind
        {
            public int Id, Count, Capacity, Dropped;
            public BulletShape Shape;
            public int MostPoints;
        }

        public struct Fault
        {
            public int Kind;
            public IntPtr What, Why;
            public Place Place;
            public int Frame, Value;
        }

        public struct Place
        {
            public IntPtr File;
            public int Line, Column;
        }
#pragma warning restore CS0649

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_version();
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_status_text(Status status);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_num_from_double(double number, out int num);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_angle_from_radians(double radians, out int angle);

        [DllImport(Library, CallingConvention = C)]
        public static extern ScriptHandle bk_script_new(byte[] path);
        [DllImport(Library, CallingConvention = C)]
        public static extern void bk_script_free(IntPtr script);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_script_add_file(IntPtr script, IntPtr path, byte[] bytes, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern void bk_script_set_reader(ScriptHandle script, FileReader? reader, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_script_compile(ScriptHandle script);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_script_load_image(ScriptHandle script, byte* image, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_script_file(ScriptHandle script, int index);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_script_report(ScriptHandle script);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_script_get_diagnostic(ScriptHandle script, int index, out Diagnostic diagnostic);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_script_describe(ScriptHandle script, int id, out Name name);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_script_find_text(ScriptHandle script, byte[] text, out int word);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_script_rate(ScriptHandle script);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_describe_type(IntPtr type, out TypeInfo info);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_describe_part(IntPtr type, int index, out TypePart part);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_case_name(IntPtr type, int which);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_describe_case_part(IntPtr type, int which, int index, out TypePart part);

        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_script_check(ScriptHandle script, byte[]? bot, byte[]? replay, int states);
        [DllImport(Library, CallingConvention = C)]
        public static extern void bk_findings_free(IntPtr findings);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_findings_verdict(IntPtr findings);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_findings_report(IntPtr findings);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_findings_json(IntPtr findings);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_findings_replay(IntPtr findings);

        [DllImport(Library, CallingConvention = C)]
        public static extern BoutHandle bk_bout_open(ScriptHandle script, uint seed, FightOptions options);
        [DllImport(Library, CallingConvention = C)]
        public static extern void bk_bout_close(IntPtr bout);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_bout_fight(BoutHandle bout);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_bout_problem(BoutHandle bout);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_bout_find(BoutHandle bout, NameKind kind, byte[] name);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_bout_step(BoutHandle bout);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_bout_start_bot(BoutHandle bout, int bot);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint bk_bout_actor(BoutHandle bout, int number);
        [DllImport(Library, CallingConvention = C)]
        public static extern void bk_bout_set_answerer(BoutHandle bout, Answerer? answerer, IntPtr context);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_bout_list_calls(BoutHandle bout, Call* calls, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_bout_fault_report(BoutHandle bout);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_bout_wait_report(BoutHandle bout);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_bout_replay(BoutHandle bout);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_bout_reload(BoutHandle bout, ScriptHandle script);
        [DllImport(Library, CallingConvention = C)]
        public static extern nint bk_bout_snapshot(BoutHandle bout, byte* buffer, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_bout_restore(BoutHandle bout, byte* snapshot, nint size);

        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_set(FightHandle fight, uint actor, int variable, void* values, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_get(FightHandle fight, uint actor, int variable, void* values, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_post(FightHandle fight, uint actor, int message, void* values, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_end_call(FightHandle fight, uint actor, int done, uint call, void* values, int count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_start(FightHandle fight);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_spawn(FightHandle fight, int kind, out uint actor);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_despawn(FightHandle fight, uint actor);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_pause(FightHandle fight, uint actor, int frames);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_abort(FightHandle fight);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_next_event(FightHandle fight, Event* found);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint bk_event_call(FightHandle fight, Event* found);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_get_status(FightHandle fight);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_frame(FightHandle fight);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_ending(FightHandle fight);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong bk_hash(FightHandle fight);
        [DllImport(Library, CallingConvention = C)]
        public static extern IntPtr bk_text(FightHandle fight, int text);
        [DllImport(Library, CallingConvention = C)]
        public static extern uint bk_next_actor(FightHandle fight, int kind, uint after);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_actor_kind(FightHandle fight, uint actor);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_actor_number(FightHandle fight, uint actor);
        [DllImport(Library, CallingConvention = C)]
        public static extern void bk_get_fault_into(FightHandle fight, Fault* fault);

        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_bullet_kinds(FightHandle fight);
        [DllImport(Library, CallingConvention = C)]
        public static extern void bk_get_bullets_into(FightHandle fight, int index, Bullets* bullets);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte bk_describe_bullets(FightHandle fight, int index, BulletKind* kind);
        [DllImport(Library, CallingConvention = C)]
        public static extern int* bk_bullet_column(FightHandle fight, int index, BulletField field);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_read_bullets(FightHandle fight, int index, BulletField field, int first, int count, int* values);
        [DllImport(Library, CallingConvention = C)]
        public static extern BulletField bk_find_bullet_field(FightHandle fight, int index, byte[] name);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_bullet_points(FightHandle fight, int index, int row, Vec2* points, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_hits(FightHandle fight, int kind, int x, int y, int radius);
        [DllImport(Library, CallingConvention = C)]
        public static extern int bk_list_hits(FightHandle fight, int kind, int x, int y, int radius, BulletRef* hits, int capacity);
        [DllImport(Library, CallingConvention = C)]
        public static extern Status bk_cancel_bullets(FightHandle fight, int kind, int x, int y, int radius, out int count);
    }
}
