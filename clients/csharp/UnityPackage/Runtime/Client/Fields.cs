#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Zonekeeper
{
    /// <summary>The named values of a request, written as a query string or as JSON. Null values are left out.</summary>
    internal sealed class Fields
    {
        private readonly List<(string Name, object Value)> fields = new();

        public object? this[string name]
        {
            set
            {
                if (value != null) fields.Add((name, value));
            }
        }

        public Fields With(string name, object? value)
        {
            this[name] = value;
            return this;
        }

        public void AddAll(Fields others) => fields.AddRange(others.fields);

        /// <summary>Adds a point as a query string spells it, such as <c>from_x</c> and <c>from_y</c>.</summary>
        public Fields WithAxes(string prefix, ZonePoint point) =>
            With(prefix + "x", point.Axes.X).With(prefix + "y", point.Axes.Y).With(prefix + "z", point.Axes.Z);

        public string ToQuery() => string.Join("&",
            from pair in fields
            from value in pair.Value as IEnumerable<string> ?? new[] { Scalar(pair.Value) }
            select pair.Name + "=" + Uri.EscapeDataString(value));

        public string ToJson()
        {
            var json = new StringBuilder();
            Write(json, this);
            return json.ToString();
        }

        private static string Scalar(object value) => value switch
        {
            bool flag => flag ? "true" : "false",
            double number when !double.IsFinite(number) =>
                throw new ArgumentException("A coordinate or a distance is NaN or infinite."),
            // Unlike the default format, this one keeps every bit on Mono too.
            double number => number.ToString("G17", CultureInfo.InvariantCulture),
            Enum choice => choice.ToString().ToLowerInvariant(),
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };

        private static void Write(StringBuilder json, object? value)
        {
            switch (value)
            {
                case null:
                    throw new ArgumentException("A list holds null.");
                case RawJson raw:
                    json.Append(raw.Text);
                    break;
                case string or Enum:
                    WriteString(json, Scalar(value));
                    break;
                case ZonePoint point:
                    Write(json, new Fields().WithAxes("", point));
                    break;
                case Fields members:
                    json.Append('{');
                    foreach (var (name, member) in members.fields)
                    {
                        json.Append('"').Append(name).Append("\":");
                        Write(json, member);
                        json.Append(',');
                    }
                    Close(json, '}');
                    break;
                case IEnumerable items:
                    json.Append('[');
                    foreach (var item in items)
                    {
                        Write(json, item);
                        json.Append(',');
                    }
                    Close(json, ']');
                    break;
                default:
                    json.Append(Scalar(value));
                    break;
            }
        }

        private static void Close(StringBuilder json, char bracket)
        {
            if (json[^1] == ',') json.Length--;
            json.Append(bracket);
        }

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
