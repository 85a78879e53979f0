using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

// Lists all that a game can name in the package, in sorted lines, so that a later release's
// additions fall between them. Callers may name a parameter, so its name is listed too.
static class Declarations
{
    const BindingFlags Own = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic |
                             BindingFlags.Instance | BindingFlags.Static;

    public static IEnumerable<string> List() =>
        typeof(Bosskit.Fight).Assembly.GetExportedTypes().SelectMany(Describe).OrderBy(line => line, StringComparer.Ordinal);

    static IEnumerable<string> Describe(Type type)
    {
        string name = NameOf(type);
        if (type.IsEnum)
            return Enum.GetValues(type).Cast<Enum>().Select(value => $"{name}.{value} = {value:d}");
        bool isDelegate = type.IsSubclassOf(typeof(Delegate));
        return type.GetMembers(Own).OfType<MethodBase>()
            .Where(method => isDelegate ? method.Name == "Invoke" : method.IsPublic || method.IsFamily)
            .Where(method => !IsObjectsOwn(method))
            .Select(method => $"{name}.{Describe(method)}")
            .Concat(type.GetInterfaces().Where(each => !isDelegate && !each.Namespace.Contains("Serialization")).Append(type.BaseType)
                .Where(each => each != typeof(object))
                .Select(each => $"{name} is {NameOf(each)}"));
    }

    static bool IsObjectsOwn(MethodBase method) =>
        method is MethodInfo info && info.GetBaseDefinition().DeclaringType == typeof(object);

    static string Describe(MethodBase method)
    {
        string parameters = string.Join(", ", method.GetParameters().Select(each =>
            $"{(each.IsOut ? "out " : "")}{NameOf(each.ParameterType)} {each.Name}{(each.IsOptional ? "?" : "")}"));
        return method is MethodInfo info
            ? $"{info.Name}({parameters}): {(info.IsStatic ? "static " : "")}{NameOf(info.ReturnType)}"
            : $"new({parameters})";
    }

    static string NameOf(Type type) =>
        type.IsByRef ? NameOf(type.GetElementType()) + "&"
        : type.IsGenericType ? $"{type.Name.Split('`')[0]}<{string.Join(", ", type.GetGenericArguments().Select(NameOf))}>"
        : type.Name;
}
