#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Zonekeeper
{
    /// <summary>
    /// The named values of a request, written as a query string or as JSON. Null values are left out. One that is cleared and
    /// used again makes no garbage for numbers, texts, lists of texts, and values that bring their own writer.
    /// </summary>
    internal sealed class Fields
    {
        /// <summary>A number has no <c>Value</c>.</summary>
        private readonly List<(string Name, object? Value, double Number, Action<StringBuilder, object>? Writer)> fields = new();

        public bool IsEmpty => fields.Count == 0;

        public object? this[string name]
        {
            set => With(name, value, null);
        }

        public Fields With(string name, object? value, Action<StringBuilder, object>? writer = null)
        {
            if (value != null) fields.Add((name, value, 0, writer));
            return this;
        }

        public Fields WithNumber(string name, double? number)
        {
            if (number.HasValue) fields.Add((name, null, number.Value, null));
            return this;
        }

        /// <summary>Adds <c>true</c>, or nothing.</summary>
        public Fields WithFlag(string name, bool? isSet) => With(name, isSet == true ? "true" : null, static (json, _) => json.Append("true"));

        public void AddAll(Fields others) => fields.AddRange(others.fields);

        public Fields Cleared()
        {
            fields.Clear();
            return this;
        }

        /// <summary>Adds a point as a query string spells it, such as <c>from_x</c> and <c>from_y</c>.</summary>
        public Fields WithAxes(string prefix, ZonePoint point) =>
            WithNumber(prefix + "x", point.Axes.X).WithNumber(prefix + "y", point.Axes.Y).WithNumber(prefix + "z", point.Axes.Z);

        public string ToQuery()
        {
            var query = new StringBuilder(128);
            void Add(string name, string value) => query.Append(query.Length > 0 ? "&" : "").Append(name).Append('=').Append(Escaped(value));
            foreach (var (name, value, number, _) in fields)
            {
                if (value is IEnumerable<string> texts)
                    foreach (var text in texts) Add(name, text);
                else
                    Add(name, Scalar(value ?? number));
            }
            return query.ToString();
        }

        /// <summary>As a part of a URL. Most need no change, and Mono takes long to find that out.</summary>
        public static string Escaped(string text)
        {
            foreach (var letter in text ?? throw new ArgumentException("A list holds null."))
                if (letter is not ((>= 'a' and <= 'z') or (>= 'A' and <= 'Z') or (>= '0' and <= '9') or '.' or '-' or '_')) return Uri.EscapeDataString(text);
            return text;
        }

        public string ToJson()
        {
            var json = new StringBuilder();
            Write(json, this);
            return json.ToString();
        }

        public void WriteTo(StringBuilder json)
        {
            json.Append('{');
            foreach (var (name, value, number, writer) in fields)
            {
                json.Append('"').Append(name).Append("\":");
                if (value == null) WriteNumber(json, number);
                else if (writer != null) writer(json, value);
                else Write(json, value);
                json.Append(',');
            }
            Close(json, '}');
        }

        public static StringBuilder WriteNumber(StringBuilder json, double number)
        {
            if (!double.IsFinite(number)) throw new ArgumentException("A coordinate or a distance is NaN or infinite.");
            Span<char> digits = stackalloc char[32];
            // Unlike the default format, this one keeps every bit on Mono too.
            number.TryFormat(digits, out var length, "G17".AsSpan(), CultureInfo.InvariantCulture);
            return json.Append(digits.Slice(0, length));
        }

        public static StringBuilder WritePoint(StringBuilder json, ZonePoint point)
        {
            json.Append('{');
            if (point.HasX) WriteNumber(json.Append("\"x\":"), point.X).Append(',');
            if (point.HasY) WriteNumber(json.Append("\"y\":"), point.Y).Append(',');
            if (point.HasZ) WriteNumber(json.Append("\"z\":"), point.Z);
            return Close(json, '}');
        }

        public static StringBuilder Write(StringBuilder json, object? value)
        {
            switch (value)
            {
                case null:
                    throw new ArgumentException("A list holds null.");
                case RawJson raw:
                    return json.Append(raw.Text);
                case string or Enum:
                    WriteString(json, Scalar(value));
                    return json;
                case double number:
                    return WriteNumber(json, number);
                case ZonePoint point:
                    return WritePoint(json, point);
                case Fields members:
                    members.WriteTo(json);
                    return json;
                case IReadOnlyList<ZonePoint> points:
                    json.Append('[');
                    for (var i = 0; i < points.Count; i++) WritePoint(json, points[i]).Append(',');
                    return Close(json, ']');
                case IReadOnlyList<string> texts:
                    json.Append('[');
                    for (var i = 0; i < texts.Count; i++) Write(json, texts[i]).Append(',');
                    return Close(json, ']');
                case IEnumerable items:
                    json.Append('[');
                    foreach (var item in items) Write(json, item).Append(',');
                    return Close(json, ']');
                default:
                    return json.Append(Scalar(value));
            }
        }

        /// <summary>Ends a list or an object, in place of any comma after its last item.</summary>
        public static StringBuilder Close(StringBuilder json, char bracket)
        {
            if (json[^1] != ',') return json.Append(bracket);
            json[^1] = bracket;
            return json;
        }

        private static string Scalar(object value) => value switch
        {
            string text => text,
            bool flag => flag ? "true" : "false",
            double number => WriteNumber(new StringBuilder(), number).ToString(),
            Enum choice => choice.ToString().ToLowerInvariant(),
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };

        private static void WriteString(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (var letter in text)
            {
                if (letter is < ' ' or '"' or '\\')
                    json.Append("\\u").Append(((int)letter).ToString("x4", CultureInfo.InvariantCulture));
                else
                    json.Append(letter);
            }
            json.Append('"');
        }
    }

    /// <summary>Text that is JSON already.</summary>
    internal sealed class RawJson
    {
        private RawJson(string text) => Text = text;

        public string Text { get; }

        /// <summary>Takes one whole value only, so that the text cannot reach into the request around it.</summary>
        public static RawJson? Of(string? text, string name)
        {
            try
            {
                return text == null ? null : new RawJson(Json.Parse(text).Raw);
            }
            catch (FormatException error)
            {
                throw new ArgumentException($"{name} is not JSON: {error.Message}", name, error);
            }
        }
    }
}
