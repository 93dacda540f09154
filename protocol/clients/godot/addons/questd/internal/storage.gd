extends RefCounted
## Small files that outlive the game. With no folder, nothing is kept.


static func read(folder: String, file: String) -> String:
	var path := folder.path_join(file)
	return FileAccess.get_file_as_string(path) if folder and FileAccess.file_exists(path) else ""


## Returns false if there is a folder and the text could not be kept in it.
static func write(folder: String, file: String, text: String) -> bool:
	if folder.is_empty():
		return true
	DirAccess.make_dir_recursive_absolute(folder)
	var stream := FileAccess.open(folder.path_join(file), FileAccess.WRITE)
	if stream:
		stream.store_string(text)
		stream.close()
	return read(folder, file) == text
