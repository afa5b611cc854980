// tscript: a TorqueScript interpreter. Generated from capi/src; do not edit.
//
// Pointers
// - You keep ownership of every pointer that you pass in. The pointer is read only during the call,
//   unless its comment says otherwise.
// - Text is NUL-terminated. Names and paths must be UTF-8, and values may be any bytes.
// - The interpreter owns every pointer that it returns, so do not free one. The pointer is valid
//   until the next call on that interpreter, other than tscript_result*, tscript_argument_*,
//   tscript_current_* and tscript_last_error.
// - Passing NULL for an interpreter or for required text fails with TSCRIPT_ERROR_USAGE.
//
// Structs that start with `size`
// - Set the whole struct to zero, and then `size` to its sizeof. Later releases may add members.
// - A newer library takes the members that your header lacks as zero. An older library accepts the
//   members that it lacks if they are zero, and otherwise fails with TSCRIPT_ERROR_USAGE.
//
// Use an interpreter only on the thread that created it, except to call tscript_interrupt.
// Callbacks must return normally: no longjmp and no C++ exception may leave them. An exception
// that does aborts the process; tscript.hpp turns exceptions into errors. No Rust panic crosses this
// interface.

#ifndef TSCRIPT_H
#define TSCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The kind of an `int32_t` field.
#define TSCRIPT_FIELD_INT 0

// The kind of a `float` field.
#define TSCRIPT_FIELD_FLOAT 1

// The kind of a `bool` field.
#define TSCRIPT_FIELD_BOOL 2

// The kind of a `float[3]` field.
#define TSCRIPT_FIELD_VECTOR 3

// A diagnostic of no other kind. Treat a kind that you do not know like this one.
#define TSCRIPT_DIAGNOSTIC_OTHER 0

// Code that a script loads could not be compiled.
#define TSCRIPT_DIAGNOSTIC_SYNTAX 1

// A script called a function that does not exist.
#define TSCRIPT_DIAGNOSTIC_UNKNOWN_FUNCTION 2

// A script called a method that the object does not have.
#define TSCRIPT_DIAGNOSTIC_UNKNOWN_METHOD 3

// A declaration names a class that does not exist.
#define TSCRIPT_DIAGNOSTIC_UNKNOWN_CLASS 4

// An id, a name or a path refers to no object.
#define TSCRIPT_DIAGNOSTIC_MISSING_OBJECT 5

// A native, a field or a bound global was given the wrong number or type of values.
#define TSCRIPT_DIAGNOSTIC_ARGUMENTS 6

// An object could not be created, named, linked or grouped, or is of the wrong class.
#define TSCRIPT_DIAGNOSTIC_OBJECT 7

// A file does not exist.
#define TSCRIPT_DIAGNOSTIC_MISSING_FILE 8

// A file was found only by ignoring the letter case of its path.
#define TSCRIPT_DIAGNOSTIC_WRONG_CASE 9

// A file operation failed for another reason.
#define TSCRIPT_DIAGNOSTIC_FILE 10

// What tscript_next_event returns if nothing is pending.
#define TSCRIPT_NEVER UINT64_MAX

// The summary of an export, as `tscript export` prints it.
#define TSCRIPT_EXPORT_SUMMARY 0

// The datablocks, the level and the GUIs as JSON.
#define TSCRIPT_EXPORT_JSON 1

// The level as a glTF scene.
#define TSCRIPT_EXPORT_GLTF 2

// A line for each thing that the export lacks or could not represent.
#define TSCRIPT_EXPORT_WARNINGS 3

// The value of `max_args` that allows any number of arguments.
#define TSCRIPT_ANY_ARGS UINT32_MAX

// The model of damage, repair and energy.
#define TSCRIPT_PART_DAMAGE 1

// The model of mounted images and their state machines.
#define TSCRIPT_PART_IMAGES 2

// The model of objects that ride on others.
#define TSCRIPT_PART_MOUNTING 4

// The model of entering triggers, and of colliding with items and corpses.
#define TSCRIPT_PART_CONTACTS 8

// The model of container searches and rays.
#define TSCRIPT_PART_SEARCHES 16

// The model of the lifetimes of projectiles.
#define TSCRIPT_PART_PROJECTILES 32

// The model of connections' control objects and their moves.
#define TSCRIPT_PART_CONTROL 64

// The model of connections and remote commands.
#define TSCRIPT_PART_NETWORK 128

// The model of action maps.
#define TSCRIPT_PART_INPUT 256

// The model of the canvas and its controls.
#define TSCRIPT_PART_GUI 512

// The model of the scenes of the two-dimensional engines.
#define TSCRIPT_PART_SCENES_2D 1024

// The level of a line that `echo` prints.
#define TSCRIPT_LEVEL_INFO 0

// The level of a line that `warn` prints, and of the interpreter's own warnings.
#define TSCRIPT_LEVEL_WARNING 1

// The level of a line that `error` prints.
#define TSCRIPT_LEVEL_ERROR 2

// Scripts can read and write files under the root.
#define TSCRIPT_FILES_FULL 0

// Scripts can read files, and every write fails.
#define TSCRIPT_FILES_READ_ONLY 1

// Writes go to memory, where scripts can read them back.
#define TSCRIPT_FILES_WRITE_TO_MEMORY 2

// Forbids `for`, `while`, `do` and `foreach`.
#define TSCRIPT_FORBID_LOOPS 1

// Forbids defining functions and packages.
#define TSCRIPT_FORBID_FUNCTIONS 2

// Forbids `new`, `singleton` and `datablock`.
#define TSCRIPT_FORBID_OBJECTS 4

// Forbids assigning to a global.
#define TSCRIPT_FORBID_GLOBAL_WRITES 8

// Forbids `eval`.
#define TSCRIPT_FORBID_EVAL 16

// The summary of a report, as `tscript port` prints it.
#define TSCRIPT_REPORT_SUMMARY 0

// A report as JSON.
#define TSCRIPT_REPORT_JSON 1

// A report as an HTML page.
#define TSCRIPT_REPORT_HTML 2

// The value of `steps` that runs a job to completion. This value also works inside a native, and while
// another job is paused. With any other value, the call may return TSCRIPT_PAUSED. Only one job can be
// paused at a time.
#define TSCRIPT_TO_END UINT64_MAX

// An opaque handle to the name of a function or a method. Each call through it reaches the function that a
// call by name would, so it follows redefinitions, packages and links.
typedef struct tscript_handle tscript_handle;

// An opaque list of a folder's entries, which `list` fills with tscript_list_entry.
typedef struct tscript_listing tscript_listing;

// An opaque handle to an interpreter.
typedef struct tscript_vm tscript_vm;

// An object's id, or 0 for no object. Ids are never reused, so an id is safe to keep after its object
// is deleted.
typedef uint32_t tscript_object;

// The result of a call. Errors are negative, and leave the interpreter usable.
typedef int32_t tscript_status;

// A callback about an object: a hook for its addition or removal, or the native of a
// tscript_definition. The callback may use `vm` freely, and reports failure in the same way as a
// tscript_native.
typedef tscript_status (*tscript_hook)(struct tscript_vm *vm, void *user, tscript_object object);

// The declaration of a member of an object's struct that scripts can read and write.
typedef struct tscript_field {
  // The field's name in scripts.
  const char *name;
  // The field's type: one of TSCRIPT_FIELD_*.
  uint32_t kind;
  // The field's offset in the struct, from `offsetof`.
  size_t offset;
  // The number of elements if the field is an array, and otherwise 0.
  uint32_t count;
} tscript_field;

// The declaration of a class. Every field except `name` may be NULL or 0.
typedef struct tscript_class {
  // The class's name.
  const char *name;
  // The class from which to inherit fields, methods and hooks. The default is SimObject.
  const char *parent;
  // Allocates the data of a new object. This callback replaces the parent's `create`, so the data
  // must start with the parent's struct. If it is NULL, the class inherits both `create` and
  // `destroy`. Neither callback can use the interpreter. If `create` calls tscript_fail, the object
  // is refused.
  void *(*create)(void *user);
  // Frees the data that `create` returned, when its object is deleted or the interpreter is freed.
  void (*destroy)(void *user, void *data);
  // Runs when an object has its fields and its id, before the script's `onAdd`. It can refuse the
  // object with tscript_decline.
  tscript_hook on_add;
  // Runs when an object is deleted, after the script's `onRemove`.
  tscript_hook on_remove;
  // The fields that the class adds to its parent's. The declarations are copied.
  const struct tscript_field *fields;
  // The number of elements in `fields`.
  size_t field_count;
  // Your own pointer, which is passed to the four callbacks until the interpreter is freed.
  void *user;
} tscript_class;

// The description of a call of a function or a method. Argument `i` is `texts[i]`, or `numbers[i]` if that
// text or the whole of `texts` is NULL. A whole number keeps all its digits, so it can be an object's id.
typedef struct tscript_invocation {
  // `sizeof(tscript_invocation)`.
  size_t size;
  // The name of a method, or of a function as `name` or `Namespace::name`.
  const char *name;
  // The object whose method to call, or 0 for a function.
  tscript_object object;
  // The number of arguments, not counting the object.
  uint32_t argc;
  // NULL, or `argc` texts.
  const char *const *texts;
  // NULL, or `argc` numbers.
  const double *numbers;
} tscript_invocation;

// An event's id, which is the same as scripts pass to `cancel`.
typedef uint32_t tscript_event;

// A callback that concerns no object. It may use `vm` freely, and fails as a native does.
typedef tscript_status (*tscript_action)(struct tscript_vm *vm, void *user);

// Handles a call of a function or a method that does not exist. `object` is 0 unless it is a method call.
// `space` is the name before `::`, which may be "Parent", or "". The fallback reads arguments, returns a
// value and fails as a native does, or it calls tscript_decline.
typedef tscript_status (*tscript_function_fallback)(struct tscript_vm *vm,
                                                    void *user,
                                                    tscript_object object,
                                                    const char *space,
                                                    const char *name);

// Handles the name of a class that does not exist. If the fallback registers that class, the object is
// created. It fails as a native does.
typedef tscript_status (*tscript_class_fallback)(struct tscript_vm *vm, void *user, const char *name);

// The C implementation of a function or a method that scripts call. `object` is 0 for a function.
// `argv` and its strings are valid only during the call. The callback may use `vm` freely.
//
// Any status other than TSCRIPT_OK ends the script's run. To fail, return the result of tscript_fail,
// or the status of a call that has just failed.
typedef tscript_status (*tscript_native)(struct tscript_vm *vm,
                                         void *user,
                                         tscript_object object,
                                         size_t argc,
                                         const char *const *argv);

// The declaration of a function or a method.
typedef struct tscript_function {
  // The signature: "name(first, second)", or "Class::name(first, second)" for a method. Error
  // messages show the signature.
  const char *signature;
  // One line of help, or NULL.
  const char *help;
  // The minimum number of arguments, not counting a method's object. A call with too few or too many
  // arguments prints a warning and does not run.
  uint32_t min_args;
  // The maximum number of arguments, or TSCRIPT_ANY_ARGS.
  uint32_t max_args;
  // The implementation.
  tscript_native native;
  // Your own pointer, which is passed to `native` until the interpreter is freed.
  void *user;
} tscript_function;

// The declaration of a function or a method that reads its arguments with tscript_argument_*. No
// argument is turned into text unless the native asks for that.
typedef struct tscript_definition {
  // `sizeof(tscript_definition)`.
  size_t size;
  // The signature: "name(first, second)", or "Class::name(first, second)" for a method.
  const char *signature;
  // One line of help, or NULL.
  const char *help;
  // The minimum number of arguments, as in a tscript_function.
  uint32_t min_args;
  // The maximum number of arguments, or TSCRIPT_ANY_ARGS.
  uint32_t max_args;
  // The implementation. Its `object` is 0 for a function.
  tscript_hook native;
  // Your own pointer, which is passed to `native` and `release`.
  void *user;
  // Frees `user` once the native can no longer be called, and also if it cannot be registered. It may
  // be NULL, and cannot use the interpreter.
  void (*release)(void *user);
} tscript_definition;

// Which game to boot, and how. Only `size` and `path` are required. Each list is NULL or ends with NULL.
typedef struct tscript_game {
  // `sizeof(tscript_game)`.
  size_t size;
  // The game's folder, archive or main script.
  const char *path;
  // The game's own command line, without a program's name. It may be `argv + 1`.
  const char *const *args;
  // The folders and archives whose files override the game's. The last one takes priority.
  const char *const *mods;
  // The scripts on disk that run before the main script, and whose functions replace natives.
  const char *const *shims;
  // The descriptions of the game's own engine, whose natives then count as stock. Each is a folder of C++
  // source, or a file of what `dumpConsoleClasses()` or `dumpConsoleFunctions()` printed.
  const char *const *engines;
  // The path of the main script in the game. By default it is detected.
  const char *main_script;
  // The folder for the files that the game writes, which must be apart from the game. By default they stay
  // in memory.
  const char *writes;
  // The parts of the model that your engine has itself: any of TSCRIPT_PART_*, combined with `|`. They then
  // do nothing, and their natives are plain stand-ins.
  size_t without;
} tscript_game;

// The settings of an interpreter. Zero or NULL selects a field's default.
typedef struct tscript_options {
  // The name of the engine whose behaviour to reproduce. tscript_dialect_name lists the names, such
  // as "tge", "t2d", "t3d3" and "t3d4". The default is "t3d3", and is detected for a game.
  const char *dialect;
  // The folder that contains every file that scripts can access. By default there are no files.
  const char *root;
  // The access that scripts have to files: one of TSCRIPT_FILES_*.
  uint32_t file_access;
  // The language features to forbid: any of TSCRIPT_FORBID_*, combined with `|`.
  uint32_t forbidden;
  // The built-ins to remove, separated by spaces, such as "quit SimObject::save".
  const char *removed_functions;
  // The maximum number of steps in one job. By default there is no limit.
  uint64_t max_steps;
  // The maximum memory that scripts can hold, in bytes. The default is 2 GB.
  size_t max_memory;
  // The maximum depth of the call stack. The default is 20,000.
  size_t max_frames;
  // The maximum length of one string, in bytes. The default is 256 MB.
  size_t max_string_bytes;
  // The callback that receives each line of output, without its line ending, and one of
  // TSCRIPT_LEVEL_*. The line is valid only during the call. The callback cannot use the
  // interpreter. By default, output is discarded.
  void (*print)(void *user, uint32_t level, const char *line);
  // Your own pointer, which is passed to `print` until the interpreter is freed.
  void *user;
} tscript_options;

// What `stat` says about a file or a folder. Every member but `size` starts as 0.
typedef struct tscript_file_info {
  // The size of this struct in the library. Do not write a member that ends beyond it.
  size_t size;
  // 1 for a folder, and 0 for a file.
  size_t is_folder;
  // The length of a file, in bytes.
  uint64_t length;
  // The time of the last change, in milliseconds since 1970, or 0 if it is unknown.
  uint64_t modified;
} tscript_file_info;

// The callbacks that store scripts' files, such as in your own archives. `stat` and `read` are required.
//
// A path is relative to the root, has `/` between its components, and has no `.` or `..`. The root is "".
// The callbacks may be case-sensitive, because other spellings are found through `list`.
//
// A callback returns TSCRIPT_OK, TSCRIPT_ERROR_NOT_FOUND, or the result of tscript_fail, which is the only
// use that it can make of `vm`.
typedef struct tscript_file_system {
  // `sizeof(tscript_file_system)`.
  size_t size;
  // Your own pointer, which is passed to the callbacks until the interpreter is freed.
  void *user;
  // Describes a file or a folder, other than the root.
  tscript_status (*stat)(struct tscript_vm *vm,
                         void *user,
                         const char *path,
                         struct tscript_file_info *info);
  // Copies a whole file to `buffer`. `length` is what `stat` has just said.
  tscript_status (*read)(struct tscript_vm *vm,
                         void *user,
                         const char *path,
                         char *buffer,
                         size_t length);
  // Lists the files and folders directly inside a folder, in any order. Without it, folders are empty.
  tscript_status (*list)(struct tscript_vm *vm,
                         void *user,
                         const char *path,
                         struct tscript_listing *listing);
  // Creates or replaces a file, and any missing folders above it. A failure must leave the old file whole.
  // Without it, the files are read-only.
  tscript_status (*write)(struct tscript_vm *vm,
                          void *user,
                          const char *path,
                          const char *bytes,
                          size_t length);
  // Removes a file or an empty folder. Without it, nothing can be removed.
  tscript_status (*remove)(struct tscript_vm *vm, void *user, const char *path);
  // Creates a folder and any missing folders above it, and succeeds if it exists. Without it, no empty
  // folder can be created.
  tscript_status (*create_folder)(struct tscript_vm *vm, void *user, const char *path);
} tscript_file_system;

// A problem after which the script continues. None of the pointers is NULL.
typedef struct tscript_diagnostic {
  // The size of this struct in the library. A member that ends beyond it is absent.
  size_t size;
  // What the problem is about: one of TSCRIPT_DIAGNOSTIC_*.
  uint32_t kind;
  // How serious it is: one of TSCRIPT_LEVEL_*. TSCRIPT_LEVEL_INFO marks a note.
  uint32_t level;
  // The problem, without its location.
  const char *message;
  // A hint that may fix it, or "".
  const char *help;
  // The name or the path that it concerns, or "".
  const char *subject;
  // The path of the script in which it arose, or "".
  const char *file;
  // The line in that script, counted from 1, or 0 if it is unknown.
  uint32_t line;
  // The byte in that line, counted from 1, or 0 if it is unknown.
  uint32_t column;
  // The script's call stack, with one call on each line, innermost first.
  const char *backtrace;
} tscript_diagnostic;

// Everything that an interpreter can be given. Zero or NULL selects a member's default. None of the
// callbacks can use the interpreter.
typedef struct tscript_settings {
  // `sizeof(tscript_settings)`.
  size_t size;
  // The dialect, the sandbox and the output.
  const struct tscript_options *options;
  // Your own file system, in place of the options' `root`. The struct is copied.
  const struct tscript_file_system *files;
  // Your own pointer, which is passed to the four callbacks until the interpreter is freed.
  void *user;
  // Returns the milliseconds since 1970 in UTC, for built-ins such as `getRealTime`. It may be
  // tscript_system_time. By default, the date is 1 January 2000 plus the simulated time.
  uint64_t (*now)(void *user);
  // Returns the seconds by which local time is ahead of UTC. It needs `now`.
  int32_t (*utc_offset)(void *user);
  // Receives each warning with its location, which is valid only during the call. By default, warnings go
  // to the options' `print` as lines.
  void (*on_diagnostic)(void *user, const struct tscript_diagnostic *diagnostic);
  // Receives the path of each script file that is about to be run or reloaded, so that you know which
  // files to watch for tscript_reload.
  void (*on_exec)(void *user, const char *path);
  // The maximum number of steps in all jobs together. By default there is no limit.
  uint64_t max_total_steps;
  // The maximum size of a file that scripts read or write, in bytes. The default is 64 MB.
  size_t max_file_bytes;
  // The maximum depth of calls between your natives and scripts. The default is 256.
  size_t max_host_depth;
} tscript_settings;

// The details of an error. None of the pointers is NULL.
typedef struct tscript_error {
  // The status that the call returned.
  tscript_status status;
  // The cause, in one line.
  const char *message;
  // The path of the script in which the error occurred, or "".
  const char *file;
  // The line in that script, counted from 1, or 0 if it is unknown.
  uint32_t line;
  // The script's call stack, with one call on each line, innermost first.
  const char *backtrace;
} tscript_error;

// Receives the name and the value of a field. The texts are valid only during the call. The visitor may
// use `vm` freely, and fails as a native does.
typedef tscript_status (*tscript_field_visitor)(struct tscript_vm *vm,
                                                void *user,
                                                const char *name,
                                                const char *value);

// The description of an object, for tscript_create_object. Only `size` and `class_name` are required.
typedef struct tscript_new_object {
  // `sizeof(tscript_new_object)`.
  size_t size;
  // The object's class.
  const char *class_name;
  // The object's name.
  const char *name;
  // A NULL-terminated array of alternating names and values, which are set before the hooks run.
  const char *const *fields;
  // The object's struct, which takes the place of the one from `create`.
  void *data;
  // The base class whose struct `data` is, if tscript_extend_class has given that class a struct. By
  // default, `data` is the struct of `class_name`.
  const char *data_class;
  // Frees `data` when the object is deleted or the interpreter is freed, and also if no object is
  // created. It cannot use the interpreter. If it is NULL, you keep ownership of `data`.
  void (*destroy)(void *user, void *data);
  // Your own pointer, which is passed to `destroy`.
  void *user;
  // The id of the group or the set that the object joins.
  size_t group;
} tscript_new_object;

// The declaration of a field or a global that is read and written through callbacks: either the two for
// numbers, or the two for text. They cannot use the interpreter. Their `data` is what tscript_data returns
// for the object and the class, or NULL for a global. Their `index` is that of an array's element.
typedef struct tscript_property {
  // `sizeof(tscript_property)`.
  size_t size;
  // The name in scripts.
  const char *name;
  // The number of elements if a field is an array, and otherwise 0.
  size_t count;
  // Returns the value as a number.
  double (*get_number)(void *user, void *data, size_t index);
  // Receives a number. Assigning anything else prints a warning.
  void (*set_number)(void *user, void *data, size_t index, double number);
  // Returns the value as text, which is copied at once. NULL stands for "".
  const char *(*get_text)(void *user, void *data, size_t index);
  // Receives text, which is valid only during the call.
  void (*set_text)(void *user, void *data, size_t index, const char *text);
  // Runs after a field of an existing object has been written, and may be NULL. With no other callback,
  // it watches a built-in field that the class has already. A global cannot have it.
  tscript_hook on_set;
  // Your own pointer, which is passed to the callbacks until the interpreter is freed.
  void *user;
} tscript_property;

// The call succeeded.
#define TSCRIPT_OK 0

// The job used up its steps and is paused. Call tscript_resume to continue it.
#define TSCRIPT_PAUSED 1

// A script has a syntax error.
#define TSCRIPT_ERROR_SYNTAX -1

// A file or a folder could not be read.
#define TSCRIPT_ERROR_FILE -2

// A script reached a limit on steps, memory, depth or length.
#define TSCRIPT_ERROR_LIMIT -3

// tscript_interrupt stopped the run.
#define TSCRIPT_ERROR_INTERRUPTED -4

// There is no such function, class or object.
#define TSCRIPT_ERROR_NOT_FOUND -5

// A script uses something that the options forbid.
#define TSCRIPT_ERROR_FORBIDDEN -6

// One of your callbacks failed.
#define TSCRIPT_ERROR_HOST -7

// A bug in tscript caused a panic, which was caught.
#define TSCRIPT_ERROR_INTERNAL -8

// The call had invalid arguments, or is not allowed at this time.
#define TSCRIPT_ERROR_USAGE -9

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Returns the number of the running native's arguments, not counting a method's object. Outside a native,
// there are none.
size_t tscript_argument_count(struct tscript_vm *vm);

// Returns an argument of the running native, counted from 0, as a script would read it as a number. The
// result is 0 if the argument is absent.
double tscript_argument_number(struct tscript_vm *vm,
                               size_t index);

// Returns whether an argument is `true` or a number other than 0.
bool tscript_argument_bool(struct tscript_vm *vm, size_t index);

// Stores the first three numbers of an argument in three floats. Missing numbers are 0.
void tscript_argument_vector(struct tscript_vm *vm, size_t index, float *vector);

// Returns the object that an argument refers to by id, name or path, or 0 if there is none.
tscript_object tscript_argument_object(struct tscript_vm *vm, size_t index);

// Returns an argument as text, or "" if it is absent. The text is valid until the native returns.
const char *tscript_argument_text(struct tscript_vm *vm, size_t index);

// Calls the function that the running native has replaced through tscript_wrap, with the same object and
// arguments. tscript_result then returns its result, and so does the native unless it sets another.
tscript_status tscript_call_replaced(struct tscript_vm *vm);

// Does the same as tscript_call_replaced, with other arguments. They are given as in a
// tscript_invocation.
tscript_status tscript_call_replaced_with(struct tscript_vm *vm,
                                          size_t argc,
                                          const char *const *texts,
                                          const double *numbers);

// Sets the value that the running native returns to the script. The default is "".
tscript_status tscript_return(struct tscript_vm *vm, const char *value);

// Sets a number as the value that the running native returns. A whole number keeps all its digits, so
// this function can return an object's id.
tscript_status tscript_return_number(struct tscript_vm *vm,
                                     double number);

// Sets three floats as the value that the running native returns.
tscript_status tscript_return_vector(struct tscript_vm *vm, const float *vector);

// Sets the value of the last job or getter as the value that the running native returns.
tscript_status tscript_return_result(struct tscript_vm *vm);

// Declines, and returns TSCRIPT_OK. In an on_add hook, this refuses the object: it is destroyed without
// further hooks, and `new` gives 0. In the fallback for functions, the script gets the usual warning.
// In any other native or hook, it ends the run with an error.
tscript_status tscript_decline(struct tscript_vm *vm);

// Records `message` and returns TSCRIPT_ERROR_HOST. A callback that returns this status ends the run
// with the message, whatever else it has called in between. A message that ends no run becomes a
// warning. Every callback may call this function, even one that cannot use the interpreter.
tscript_status tscript_fail(struct tscript_vm *vm,
                            const char *message);

// Registers a class. Its objects call the script's `onAdd` and `onRemove`, and also look up methods in
// the namespaces of their name and their `class` field.
tscript_status tscript_register_class(struct tscript_vm *vm,
                                      const struct tscript_class *declaration);

// Adds a struct, fields and hooks to a class that exists, such as a stand-in, and so to its subclasses.
// The class keeps its parent, its methods and its own behaviour, so `parent` must be NULL.
//
// The struct from `create` is separate from the structs of other classes: it need not start with a
// parent's, and tscript_data returns it for exactly this class's name. A class can get only one struct,
// and a class of your own gets it from tscript_register_class.
// An object that exists already gets its struct on first use, and on_add does not run for it.
tscript_status tscript_extend_class(struct tscript_vm *vm,
                                    const struct tscript_class *declaration);

// Registers a placeholder for a class, with no data and no fields. Nothing happens if the class exists,
// or if there is a fallback for unknown classes, as in a game. `parent` may be NULL for SimObject.
tscript_status tscript_register_stub_class(struct tscript_vm *vm,
                                           const char *name,
                                           const char *parent);

// Lets an editor attach on a port of 127.0.0.1, or on a free one if `port` is 0. There is no password: any
// user of the machine can then attach, and run script. A breakpoint blocks your call of the interpreter
// until the editor continues. A port that cannot be opened fails with TSCRIPT_ERROR_FILE.
tscript_status tscript_debug_listen(struct tscript_vm *vm,
                                    uint16_t port);

// Returns the port that tscript_debug_listen has opened, or 0 if none is open.
uint16_t tscript_debug_port(struct tscript_vm *vm);

// Names a folder on disk in which the editor can open your scripts. This is needed only with your own `files`
// or with tscript_exec_bytes, because the `root` and a game's folders are known. A later folder takes priority.
tscript_status tscript_debug_add_folder(struct tscript_vm *vm,
                                        const char *path);

// Answers the editor's requests. Call this once in each frame. It does nothing if no port is open, and blocks
// only while the editor has paused the program.
tscript_status tscript_debug_poll(struct tscript_vm *vm);

// Blocks until an editor has attached and set its breakpoints, for at most this long. Returns whether one is
// attached, so 0 milliseconds only asks. The result is false, and the call fails, if no port is open.
bool tscript_debug_wait(struct tscript_vm *vm,
                        uint64_t milliseconds);

// Closes the port, if one is open, and ends the editor's session. tscript_free does this too.
tscript_status tscript_debug_close(struct tscript_vm *vm);

// Prints a line at one of TSCRIPT_LEVEL_*, as `echo`, `warn` and `error` do.
tscript_status tscript_print(struct tscript_vm *vm, uint32_t level, const char *line);

// Reports a warning at the location of the running script, which continues. A location reports the same
// message only once.
tscript_status tscript_warn(struct tscript_vm *vm,
                            const char *message);

// Reads the script's call stack, which tscript_result then returns as it is in a tscript_error.
tscript_status tscript_get_backtrace(struct tscript_vm *vm);

// Returns the simulated time that has passed, in milliseconds.
uint64_t tscript_time(struct tscript_vm *vm);

// Returns the milliseconds of simulated time until the next event or tick, or TSCRIPT_NEVER.
uint64_t tscript_next_event(struct tscript_vm *vm);

// Schedules a call after a delay in simulated time, and stores its id in `*event` unless `event` is NULL.
// The call of a method is cancelled if its object is deleted.
tscript_status tscript_schedule(struct tscript_vm *vm,
                                uint64_t milliseconds,
                                const struct tscript_invocation *invocation,
                                tscript_event *event);

// Cancels an event of yours or of a script's. Returns whether it was pending.
bool tscript_cancel(struct tscript_vm *vm, tscript_event event);

// Schedules a step of your own simulation after a delay in simulated time. It runs once, before the events
// of the same moment, and may schedule itself again. Scripts can neither see nor cancel it. `user` must be
// valid until it has run.
tscript_status tscript_schedule_tick(struct tscript_vm *vm,
                                     uint64_t milliseconds,
                                     tscript_action tick,
                                     void *user);

// Runs the game for at most this much simulated time, and takes its data for tscript_get_export, as
// `tscript export` does. That may start a server and load a level. Call this instead of starting the game,
// because some fields are recorded only during an export.
//
// `mission` is the path of a level in the game, or NULL for the level that the run leaves. An unknown
// mission fails with TSCRIPT_ERROR_NOT_FOUND.
tscript_status tscript_export(struct tscript_vm *vm,
                              uint64_t milliseconds,
                              const char *mission);

// Writes what the last tscript_export took in one of the formats TSCRIPT_EXPORT_*. tscript_result then
// returns it. glTF fails with TSCRIPT_ERROR_NOT_FOUND if there was no level.
tscript_status tscript_get_export(struct tscript_vm *vm,
                                  uint32_t format);

// Sets the fallback for functions and methods. `user` is passed to it until the interpreter is freed. In a
// game, it takes the place of the stand-ins for the natives that the dialect's engine did not have.
tscript_status tscript_on_unknown_function(struct tscript_vm *vm,
                                           tscript_function_fallback fallback,
                                           void *user);

// Sets the fallback for classes. `user` is passed to it until the interpreter is freed. In a game, it takes
// the place of the stand-ins for the classes that the dialect's engine did not have.
tscript_status tscript_on_unknown_class(struct tscript_vm *vm,
                                        tscript_class_fallback fallback,
                                        void *user);

// Adds a file or a folder to a listing. `name` is its name without its folder. If the name is invalid, the
// whole listing fails.
tscript_status tscript_list_entry(struct tscript_listing *listing,
                                  const char *name,
                                  bool is_folder);

// Adds or replaces `count` functions and methods. Register a class before its methods.
tscript_status tscript_register_functions(struct tscript_vm *vm,
                                          const struct tscript_function *functions,
                                          size_t count);

// Adds `count` placeholders for functions and methods. A placeholder is left out if that very function
// exists, or if there is a fallback for unknown functions, as in a game.
tscript_status tscript_register_stubs(struct tscript_vm *vm,
                                      const struct tscript_function *functions,
                                      size_t count);

// Adds or replaces a function or a method.
tscript_status tscript_define(struct tscript_vm *vm, const struct tscript_definition *definition);

// Replaces a function or a method, and keeps the old one for tscript_call_replaced. The old one may be a
// stand-in, a built-in, a native or a script function, and may be inherited. If there is none, this
// fails with TSCRIPT_ERROR_NOT_FOUND. That includes a game's native that is not stock, which only a fallback
// answers.
//
// The old function is kept under another name that scripts can call, so a wrapper is no sandbox.
tscript_status tscript_wrap(struct tscript_vm *vm,
                            const struct tscript_definition *definition);

// Returns the handle of the function `name` or `Namespace::name`, or of the method `name` of any object,
// which need not be defined yet. The interpreter owns the handle, which is valid until the interpreter is
// freed, and returns the same one for the same text. The result is NULL if the call fails.
const struct tscript_handle *tscript_function_handle(struct tscript_vm *vm,
                                                     const char *name);

// Calls a method of `object` through a handle, or a function if `object` is 0. The arguments are given as
// in a tscript_invocation, and tscript_result then returns the result. A handle of another interpreter fails
// with TSCRIPT_ERROR_USAGE.
tscript_status tscript_call_handle(struct tscript_vm *vm,
                                   const struct tscript_handle *handle,
                                   tscript_object object,
                                   size_t argc,
                                   const char *const *texts,
                                   const double *numbers,
                                   uint64_t steps);

// Returns whether `object` exists and has the handle's method, or if `object` is 0, whether the handle's
// function exists.
bool tscript_handle_is_defined(struct tscript_vm *vm,
                               const struct tscript_handle *handle,
                               tscript_object object);

// Creates an interpreter with a game's files and a stand-in for each native of its engine, and runs the
// shims. Replace the stand-ins that you have natives for, and then call tscript_run_game.
//
// `settings` may be NULL, and can have neither `files` nor a `root`. A game that cannot be read fails with
// TSCRIPT_ERROR_FILE. You must pass the interpreter to tscript_free, even after an error.
tscript_status tscript_open_game(const struct tscript_game *game,
                                 const struct tscript_settings *settings,
                                 struct tscript_vm **vm);

// Starts the game if it has not started, and runs its events for at most this much simulated time, as
// `tscript port --for` does. The run ends early if no event is pending, or if a script calls `quit`, after
// which the game's `onPreExit` and `onExit` run.
tscript_status tscript_run_game(struct tscript_vm *vm,
                                uint64_t milliseconds);

// Runs one frame of the game. This is tscript_run_game, except that the time passes even if no event is
// pending.
tscript_status tscript_step_game(struct tscript_vm *vm,
                                 uint64_t milliseconds);

// Runs the game's main script as a job with a budget of steps, so that you can draw a loading screen between
// its slices. Without this call, tscript_run_game or tscript_step_game runs the main script.
tscript_status tscript_start_game(struct tscript_vm *vm,
                                  uint64_t steps);

// Reads a global, whose value tscript_result then returns. The `$` in `name` is optional.
tscript_status tscript_get_global(struct tscript_vm *vm, const char *name);

// Sets a global.
tscript_status tscript_set_global(struct tscript_vm *vm, const char *name, const char *value);

// Sets a global to a number.
tscript_status tscript_set_global_number(struct tscript_vm *vm, const char *name, double number);

// Binds a global to a variable of yours, whose type is one of TSCRIPT_FIELD_*. Scripts then read and write
// the variable, which must live until the interpreter is freed. Assigning a value of another type prints a
// warning.
tscript_status tscript_bind_global(struct tscript_vm *vm,
                                   const char *name,
                                   uint32_t kind,
                                   void *address);

// Frees an interpreter. Each object's data is destroyed, but no on_remove hook or script runs. NULL is
// ignored. Inside a callback, this function frees nothing and returns TSCRIPT_ERROR_USAGE.
tscript_status tscript_free(struct tscript_vm *vm);

// Stops the running job with TSCRIPT_ERROR_INTERRUPTED, or the next job if none is running. Any thread
// may call this function until the interpreter is freed.
void tscript_interrupt(struct tscript_vm *vm);

// Withdraws a call of tscript_interrupt that has not yet stopped a job. Any thread may call this
// function.
void tscript_clear_interrupt(struct tscript_vm *vm);

// Returns the details of the call that has just failed, or NULL if no call has failed. The interpreter
// owns the result.
const struct tscript_error *tscript_last_error(struct tscript_vm *vm);

// Forgets the last error, so that tscript_last_error returns NULL until a call fails. In a native or a
// hook, this also withdraws the message of tscript_fail.
void tscript_clear_error(struct tscript_vm *vm);

// Returns whether a call of `name` or `Namespace::name` would find a function, without a fallback.
bool tscript_has_function(struct tscript_vm *vm, const char *name);

// Returns whether an object exists and has a method, without a fallback.
bool tscript_has_method(struct tscript_vm *vm, tscript_object object, const char *name);

// Returns whether a native class exists.
bool tscript_has_class(struct tscript_vm *vm, const char *name);

// Returns whether an object exists and is of a native class or of one of its subclasses.
bool tscript_is_a(struct tscript_vm *vm, tscript_object object, const char *class_name);

// Reads an object's name, which tscript_result then returns. It is "" if the object has none.
tscript_status tscript_get_name(struct tscript_vm *vm, tscript_object object);

// Reads the name of an object's native class, which tscript_result then returns.
tscript_status tscript_get_class_name(struct tscript_vm *vm, tscript_object object);

// Returns the group that owns an object, or 0 if there is none.
tscript_object tscript_group(struct tscript_vm *vm, tscript_object object);

// Returns the number of members of a set or a group, and stores the first `capacity` of them in `ids`,
// which may be NULL. Any other object has no members.
size_t tscript_members(struct tscript_vm *vm,
                       tscript_object set,
                       tscript_object *ids,
                       size_t capacity);

// Returns the number of all objects, and stores the first `capacity` of them in `ids`, which may be NULL.
// They are sorted by id.
size_t tscript_objects(struct tscript_vm *vm,
                       tscript_object *ids,
                       size_t capacity);

// Calls `visit` for each built-in field of an object, and then for each dynamic field, with the values
// that they had before the first call. An element of a built-in array is named as in `slot[2]`.
tscript_status tscript_each_field(struct tscript_vm *vm,
                                  tscript_object object,
                                  tscript_field_visitor visit,
                                  void *user);

// Calls a function or a method. tscript_result then returns its result.
tscript_status tscript_invoke(struct tscript_vm *vm,
                              const struct tscript_invocation *invocation,
                              uint64_t steps);

// Makes a callback as an engine does. This is tscript_invoke, except that if the function or the method is
// not defined, nothing runs, not even a fallback, and the result is "".
tscript_status tscript_callback(struct tscript_vm *vm,
                                const struct tscript_invocation *invocation,
                                uint64_t steps);

// Calls a function as tscript_call does, with numbers as its arguments.
tscript_status tscript_call_numbers(struct tscript_vm *vm,
                                    const char *name,
                                    size_t argc,
                                    const double *numbers,
                                    uint64_t steps);

// Calls a method as tscript_call_method does, with numbers as its arguments.
tscript_status tscript_call_method_numbers(struct tscript_vm *vm,
                                           tscript_object object,
                                           const char *name,
                                           size_t argc,
                                           const double *numbers,
                                           uint64_t steps);

// Charges steps for the work of the running native. A step stands for one item, or for 64 bytes of text.
// This fails if the job has no steps left or has been interrupted, and the native should then return the
// status.
tscript_status tscript_spend(struct tscript_vm *vm,
                             uint64_t steps);

// Returns the total number of steps that all jobs have taken.
uint64_t tscript_steps(struct tscript_vm *vm);

// Sets the total number of bytes that you hold on behalf of scripts, which count toward `max_memory`.
// Lowering it never fails. Raising it fails, without effect, if it is clearly too much or the job has no
// steps left. A smaller excess ends the job once the native has returned.
tscript_status tscript_set_host_memory(struct tscript_vm *vm,
                                       size_t bytes);

// Estimates the bytes that count toward `max_memory`. This takes time in proportion to them.
size_t tscript_memory_used(struct tscript_vm *vm);

// Changes `max_steps`, from the next job on. 0 removes the limit.
tscript_status tscript_set_max_steps(struct tscript_vm *vm, uint64_t steps);

// Forbids any of TSCRIPT_FORBID_*, combined with `|`, from now on. Functions that are already defined keep
// their statements, so a game can load its own scripts and then restrict a player's.
tscript_status tscript_forbid(struct tscript_vm *vm,
                              uint32_t forbidden);

// Creates an object, runs its hooks and `onAdd`, and stores its id in `*object` unless `object` is
// NULL.
//
// `name` may be NULL. `fields` is NULL, or a NULL-terminated array of alternating names and values,
// which are set before the hooks run. `data` is NULL, or a struct of the class to use instead of
// calling `create`. You keep ownership of that struct: it is never passed to `destroy`, and must live
// as long as the object.
//
// If a hook fails, the object still exists, but its id is not stored.
tscript_status tscript_create(struct tscript_vm *vm,
                              const char *class_name,
                              const char *name,
                              const char *const *fields,
                              void *data,
                              tscript_object *object);

// Creates an object as tscript_create does. The object can also own its data, and start in a group.
tscript_status tscript_create_object(struct tscript_vm *vm,
                                     const struct tscript_new_object *description,
                                     tscript_object *object);

// Deletes an object and every object that it owns.
tscript_status tscript_delete(struct tscript_vm *vm, tscript_object object);

// Returns the object that an id, a name or a path refers to, or 0 if there is none.
tscript_object tscript_find(struct tscript_vm *vm, const char *reference);

// Returns whether an object exists.
bool tscript_exists(struct tscript_vm *vm, tscript_object object);

// Returns an object's data if the object is of the given class or a subclass, and otherwise NULL.
// Scripts can pass any object, so this check is what makes casting the result safe. The data is valid
// until the object is deleted, which any running script may do.
//
// If tscript_extend_class has given the class a struct, the result is that struct.
void *tscript_data(struct tscript_vm *vm,
                   tscript_object object,
                   const char *class_name);

// Reads a field, or an element such as `slot[2]`, whose value tscript_result then returns.
tscript_status tscript_get_field(struct tscript_vm *vm, tscript_object object, const char *name);

// Sets a field or an element.
tscript_status tscript_set_field(struct tscript_vm *vm,
                                 tscript_object object,
                                 const char *name,
                                 const char *value);

// Sets a field or an element to a number.
tscript_status tscript_set_field_number(struct tscript_vm *vm,
                                        tscript_object object,
                                        const char *name,
                                        double number);

// Sets a field or an element to three floats.
tscript_status tscript_set_field_vector(struct tscript_vm *vm,
                                        tscript_object object,
                                        const char *name,
                                        const float *vector);

// Adds an object to a set, or moves it to a group.
tscript_status tscript_add(struct tscript_vm *vm, tscript_object set, tscript_object member);

// Adds a field to a class that you have registered or extended with a struct, and so to its subclasses.
// The field takes the place of a built-in field of the same name. A property that only watches a field
// can be added to any class.
tscript_status tscript_add_property(struct tscript_vm *vm,
                                    const char *class_name,
                                    const struct tscript_property *property);

// Binds a global to callbacks. The `$` in its name is optional.
tscript_status tscript_bind_property(struct tscript_vm *vm,
                                     const struct tscript_property *property);

// Makes the porting report of the game so far, in one of the formats TSCRIPT_REPORT_*. tscript_result then
// returns it.
tscript_status tscript_report(struct tscript_vm *vm,
                              uint32_t format);

// Leaves the scripts that a glob matches out of the report, as `--exclude` does. They still run. Call this
// before the game starts. tscript_result then returns the number of matching files.
tscript_status tscript_exclude(struct tscript_vm *vm,
                               const char *glob);

// If the last tscript_run_game quit early or stalled, looks for the stand-ins whose results are to blame.
// The report then names them, with a shim to try.
//
// This boots the game again up to 40 times, and discards what those boots print and write. `set_up` is NULL,
// or registers your natives on each of their interpreters, which you must neither keep nor free.
tscript_status tscript_find_blame(struct tscript_vm *vm,
                                  tscript_action set_up,
                                  void *user);

// Returns the value of the last job or getter as text, which is never NULL. The interpreter owns the
// text.
const char *tscript_result(struct tscript_vm *vm);

// Returns the number that the value of the last job or getter starts with, or 0 if there is none.
double tscript_result_number(struct tscript_vm *vm);

// Returns whether the value of the last job or getter is `true` or a number other than 0.
bool tscript_result_bool(struct tscript_vm *vm);

// Stores the first three numbers of the value of the last job or getter in three floats. Missing numbers
// are 0.
void tscript_result_vector(struct tscript_vm *vm,
                           float *vector);

// Runs statements or an expression. tscript_result then returns the value.
tscript_status tscript_eval(struct tscript_vm *vm, const char *code, uint64_t steps);

// Runs a file under the root. If the file has a syntax error, none of it runs.
tscript_status tscript_exec(struct tscript_vm *vm, const char *path, uint64_t steps);

// Runs `length` bytes, which need not end in NUL, as if they were the file `path`.
tscript_status tscript_exec_bytes(struct tscript_vm *vm,
                                  const char *path,
                                  const char *script,
                                  size_t length,
                                  uint64_t steps);

// Calls a function, which is named as `name` or `Namespace::name`. tscript_result then returns its
// result.
tscript_status tscript_call(struct tscript_vm *vm,
                            const char *name,
                            size_t argc,
                            const char *const *argv,
                            uint64_t steps);

// Calls a method. tscript_result then returns its result.
tscript_status tscript_call_method(struct tscript_vm *vm,
                                   tscript_object object,
                                   const char *name,
                                   size_t argc,
                                   const char *const *argv,
                                   uint64_t steps);

// Advances simulated time, and runs the scheduled events that become due.
tscript_status tscript_advance(struct tscript_vm *vm, uint64_t milliseconds, uint64_t steps);

// Continues the paused job.
tscript_status tscript_resume(struct tscript_vm *vm, uint64_t steps);

// Returns whether there is a job to resume.
bool tscript_is_paused(struct tscript_vm *vm);

// Discards the paused job, if there is one. The job's effects so far are not undone.
tscript_status tscript_abort(struct tscript_vm *vm);

// Redefines a file's functions and packages, without running its other statements. A file with a
// syntax error changes nothing.
tscript_status tscript_reload(struct tscript_vm *vm, const char *path);

// Returns the file in which a job is paused or is calling a native, or NULL if there is none. The
// interpreter owns the text.
const char *tscript_current_file(struct tscript_vm *vm);

// Returns the line, counted from 1, at which a job is paused or is calling a native, or 0 if there is
// none.
uint32_t tscript_current_line(struct tscript_vm *vm);

// Returns whether a script has called `quit`. No scheduled events run after that call.
bool tscript_has_quit(struct tscript_vm *vm);

// Returns the status that a script has passed to `quitWithStatus`, and otherwise 0.
int32_t tscript_quit_status(struct tscript_vm *vm);

// Forgets that a script has called `quit`, so that scheduled events run again.
tscript_status tscript_clear_quit(struct tscript_vm *vm);

// Compiles `length` bytes as if they were the file `path`, and runs none of them. Fails with
// TSCRIPT_ERROR_SYNTAX if they do not compile, or with TSCRIPT_ERROR_FORBIDDEN if they use a forbidden
// feature.
tscript_status tscript_check(struct tscript_vm *vm,
                             const char *path,
                             const char *script,
                             size_t length);

// Resolves a path as the running script would, such as `./art/sky.png`. tscript_result then returns it
// relative to the root.
tscript_status tscript_resolve_path(struct tscript_vm *vm,
                                    const char *path);

// Creates an interpreter as tscript_new does, with more settings. `settings` may be NULL. You must pass
// the interpreter to tscript_free, even after an error.
tscript_status tscript_open(const struct tscript_settings *settings,
                            struct tscript_vm **vm);

// Creates an interpreter and stores it in `*vm`. `options` may be NULL. The interpreter has the system's
// clock.
//
// You must pass the interpreter to tscript_free, even after an error. In that case it has the default
// options, and tscript_last_error says what was wrong with yours.
tscript_status tscript_new(const struct tscript_options *options,
                           struct tscript_vm **vm);

// Returns the system's time in milliseconds since 1970, for the `now` of a tscript_settings.
uint64_t tscript_system_time(void *_user);

// Returns the library's version, such as "0.1.0". The text is always valid.
const char *tscript_version(void);

// Returns the name of a dialect that this library has, counted from 0, or NULL after the last one. The text
// is always valid.
const char *tscript_dialect_name(size_t index);

// Returns the name of an interpreter's dialect, which for a game may have been detected. The text is always
// valid. The result is NULL if the call fails.
const char *tscript_dialect(struct tscript_vm *vm);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TSCRIPT_H */
