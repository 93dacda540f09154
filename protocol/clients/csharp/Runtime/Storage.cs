#nullable enable
using System.IO;

namespace Questd
{
    /// <summary>Text that outlives the program. It is used only on the client's thread.</summary>
    public interface IStorage
    {
        /// <summary>What was saved under that name, or null.</summary>
        string? Load(string name);

        /// <summary>Replaces what is under that name.</summary>
        void Save(string name, string text);
    }

    /// <summary>Keeps a file for each name. A guest's device is a secret, so choose a folder of the player's own.</summary>
    public sealed class FolderStorage : IStorage
    {
        readonly string folder;

        /// <summary>Uses that folder, which is made when it is first needed.</summary>
        public FolderStorage(string folder) => this.folder = folder;

        /// <inheritdoc/>
        public string? Load(string name)
        {
            string path = Path.Combine(folder, name);
            return File.Exists(path) ? File.ReadAllText(path) : null;
        }

        /// <inheritdoc/>
        public void Save(string name, string text)
        {
            Directory.CreateDirectory(folder);
            string path = Path.Combine(folder, name);
            string draft = path + ".new";
            File.WriteAllText(draft, text);
            if (File.Exists(path)) File.Replace(draft, path, null);
            else File.Move(draft, path);
        }
    }
}
