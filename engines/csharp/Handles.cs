using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;

namespace Bosskit
{
    // The library counts a script's users itself, so these may be finalized in any order.
    internal sealed class ScriptHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ScriptHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.bk_script_free(handle);
            return true;
        }
    }

    internal sealed class BoutHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public BoutHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.bk_bout_close(handle);
            return true;
        }
    }

    /// <summary>The fight inside a bout, which it keeps open.</summary>
    internal sealed class FightHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        private readonly SafeHandle bout;

        public FightHandle(BoutHandle bout, IntPtr fight) : base(true)
        {
            bool added = false;
            bout.DangerousAddRef(ref added);
            this.bout = bout;
            SetHandle(fight);
        }

        protected override bool ReleaseHandle()
        {
            bout.DangerousRelease();
            return true;
        }
    }

    /// <summary>Compilers that work ahead of time find callbacks by this attribute's name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }
}
