#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace Zonekeeper
{
    /// <summary>
    /// A value in a reply. .NET Standard has no JSON reader, and this one needs no reflection, so code stripping cannot break it.
    /// Whatever is not as expected throws <see cref="FormatException"/>.
    /// </summary>
    internal sealed class Json
    {
        /// <summary>Beyond what the server allows, and well within any thread's stack.</summary>
        private const int MaxDepth = 512;

        private readonly string source;
        private readonly int start;
        private readonly int end;

        /// <summary>An array's items, or an object's names and values in turn.</summary>
        private readonly List<Json>? children;

        private Json(string source, ref int at, int depth)
        {
            this.source = source;
            var first = Peek(source, ref at);
            start = at++;
            if (first is '{' or '[')
            {
                if (depth > MaxDepth) throw Unexpected(start);
                children = new List<Json>();
                while (Peek(source, ref at) != (first == '{' ? '}' : ']'))
                {
                    var separator = first == '{' && children.Count % 2 == 1 ? ':' : ',';
                    if (children.Count > 0 && source[at++] != separator) throw Unexpected(at - 1);
                    children.Add(new Json(source, ref at, depth + 1));
                }
                at++;
            }
            else if (first == '"')
            {
                while (at < source.Length && source[at] != '"') at += source[at] == '\\' ? 2 : 1;
                if (at++ >= source.Length) throw Unexpected(source.Length);
            }
            else
            {
                if (first is not ('-' or (>= '0' and <= '9') or 't' or 'f' or 'n')) throw Unexpected(start);
                while (at < source.Length && (char.IsLetterOrDigit(source[at]) || source[at] is '.' or '+' or '-')) at++;
            }
            end = at;
        }

        public string Raw => source[start..end];

        public string Text
        {
            get
            {
                if (source[start] != '"') throw Unexpected(start);
                var inner = source[(start + 1)..(end - 1)];
                // JSON's escapes are among those of a regular expression, and mean the same.
                return inner.Contains('\\') ? Regex.Unescape(inner) : inner;
            }
        }

        public double Number
        {
            get
            {
                var parsed = double.Parse(Span, NumberStyles.Float, CultureInfo.InvariantCulture);
                return Mono.IsRunning ? Mono.Nearest(Raw, parsed) : parsed;
            }
        }

        public long Integer => long.Parse(Span, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture);

        public bool Flag => bool.Parse(Span);

        public ZonePoint Point => new(Find("x")?.Number, Find("y")?.Number, Find("z")?.Number);

        /// <summary>Never index it: some versions of Mono lack the indexer that .NET Standard declares.</summary>
        private ReadOnlySpan<char> Span => source.AsSpan(start, end - start);

        public Json this[string name] => Find(name) ?? throw new FormatException($"it has no \"{name}\"");

        public static Json Parse(string text)
        {
            var at = 0;
            var value = new Json(text, ref at, 0);
            return text.AsSpan(at).IsWhiteSpace() ? value : throw Unexpected(at);
        }

        /// <summary>An object's member, or null if it is absent or null.</summary>
        public Json? Find(string name)
        {
            if (source[start] != '{') throw Unexpected(start);
            for (var i = 0; i + 1 < children!.Count; i += 2)
            {
                var key = children[i].Span;
                if (key.Length == name.Length + 2 && key[1..^1].SequenceEqual(name.AsSpan()))
                    return source[children[i + 1].start] == 'n' ? null : children[i + 1];
            }
            return null;
        }

        /// <summary>The items of a member that is an array; none if it is absent.</summary>
        public T[] List<T>(string name, Func<Json, T> read)
        {
            var member = Find(name);
            if (member == null) return Array.Empty<T>();
            return source[member.start] == '[' ? member.children.Select(read).ToArray() : throw Unexpected(member.start);
        }

        /// <summary>An object's names and values.</summary>
        public IEnumerable<(string Name, Json Value)> Members() => source[start] == '{'
            ? Enumerable.Range(0, children!.Count / 2).Select(at => (children[2 * at].Text, children[(2 * at) + 1]))
            : throw Unexpected(start);

        public string[] Texts(string name) => List(name, item => item.Text);

        public ZonePoint[] Points(string name) => List(name, item => item.Point);

        public T Choice<T>() where T : struct => Enum.TryParse<T>(Text, true, out var choice) ? choice : throw Unexpected(start);

        private static char Peek(string source, ref int at)
        {
            while (at < source.Length && char.IsWhiteSpace(source[at])) at++;
            return at < source.Length ? source[at] : throw Unexpected(at);
        }

        private static FormatException Unexpected(int at) => new(FormattableString.Invariant($"it goes wrong at character {at}"));
    }
}
