#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Cardwave
{
    /// <summary>A value of the JSON that the native library writes. Unity has no reader that takes it, so this is one.</summary>
    public readonly struct Json
    {
        readonly object? value;

        Json(object? value) { this.value = value; }

        /// <summary>Null, or a bool, long, double, string, list of Json or dictionary of Json.</summary>
        public object? Value => value;
        public bool IsNull => value == null;
        public bool Bool => As<bool>();
        public long Long => As<long>();
        public uint UInt => checked((uint)Long);
        public double Double => value is long whole ? whole : As<double>();
        public string Text => As<string>();

        /// <summary>A field that is not there is null.</summary>
        public Json this[string field] => As<Dictionary<string, Json>>().TryGetValue(field, out var found) ? found : default;

        public IReadOnlyList<T> ToList<T>(Func<Json, T> read) => As<List<Json>>().Select(read).ToList();

        public IReadOnlyDictionary<string, T> ToMap<T>(Func<Json, T> read) =>
            As<Dictionary<string, Json>>().ToDictionary(field => field.Key, field => read(field.Value));

        public override string ToString() => Convert.ToString(value, CultureInfo.InvariantCulture) ?? "";

        T As<T>() => value is T typed ? typed : throw new InvalidCastException($"{this} is no {typeof(T).Name}");

        internal static Json Parse(string text) => new Reader(text).Next();

        /// <summary>It trusts the text, which has no spaces between its parts.</summary>
        sealed class Reader
        {
            readonly string text;
            int at;

            internal Reader(string text) { this.text = text; }

            internal Json Next()
            {
                if (Skip("{")) return new Json(Fields());
                if (Skip("[")) return new Json(Items());
                if (Skip("\"")) return new Json(Characters());
                if (Skip("true")) return new Json(true);
                if (Skip("false")) return new Json(false);
                return Skip("null") ? default : Number();
            }

            bool Skip(string word)
            {
                var isNext = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
                if (isNext) at += word.Length;
                return isNext;
            }

            Dictionary<string, Json> Fields()
            {
                var fields = new Dictionary<string, Json>();
                for (; !Skip("}"); Skip(","))
                {
                    var name = Next().Text;
                    Skip(":");
                    fields[name] = Next();
                }
                return fields;
            }

            List<Json> Items()
            {
                var items = new List<Json>();
                for (; !Skip("]"); Skip(",")) items.Add(Next());
                return items;
            }

            string Characters()
            {
                var characters = new StringBuilder();
                while (!Skip("\"")) characters.Append(Skip("\\") ? Escaped() : text[at++]);
                return characters.ToString();
            }

            char Escaped()
            {
                if (!Skip("u")) return "\"\\/\b\f\n\r\t"["\"\\/bfnrt".IndexOf(text[at++])];
                at += 4;
                return (char)Convert.ToUInt16(text.Substring(at - 4, 4), 16);
            }

            Json Number()
            {
                var start = at;
                while (at < text.Length && ",]}".IndexOf(text[at]) < 0) at++;
                var digits = text.Substring(start, at - start);
                var culture = CultureInfo.InvariantCulture;
                if (long.TryParse(digits, NumberStyles.AllowLeadingSign, culture, out var whole)) return new Json(whole);
                return new Json(double.Parse(digits, culture));
            }
        }
    }
}
