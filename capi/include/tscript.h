// tscript: a TorqueScript interpreter. Generated from capi/src; do not edit.
//
// Pointers
// - You keep ownership of every pointer that you pass in. The pointer is read only during the call,
//   unless its comment says otherwise.
// - Text is NUL-terminated. Names and paths must be UTF-8, and values may be any bytes.
// - The interpreter owns every pointer that it returns, so do not free one. The pointer is valid
//   until the next call on that interpreter, other than tscript_result*, tscript_current_* and
//   tscript_last_error.
// - Passing NULL for an interpreter or for required text fails with TSCRIPT_ERROR_USAGE.
//
// Use an interpreter only on the thread that created it, except to call tscript_interrupt.
// Callbacks must return normally: no longjmp and no C++ exception may leave them. No Rust panic
// crosses this interface.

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

// The value of `max_args` that allows any number of arguments.
#define TSCRIPT_ANY_ARGS UINT32_MAX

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

// The value of `steps` that runs a job to completion. This value also works inside a native, and while
// another job is paused. With any other value, the call may return TSCRIPT_PAUSED. Only one job can be
// paused at a time.
#define TSCRIPT_TO_END UINT64_MAX

// An opaque handle to an interpreter.
typedef struct tscript_vm tscript_vm;

// The result of a call. Errors are negative, and leave the interpreter usable.
typedef int32_t tscript_status;

// An object's id, or 0 for no object. Ids are never reused, so an id is safe to keep after its object
// is deleted.
typedef uint32_t tscript_object;

// A callback for the addition or removal of an object. The callback may use `vm` freely, and reports
// failure in the same way as a tscript_native.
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
  // `destroy`. Neither callback can use the interpreter.
  void *(*create)(void *user);
  // Frees the data that `create` returned, when its object is deleted or the interpreter is freed.
  void (*destroy)(void *user, void *data);
  // Runs when an object has its fields and its id, before the script's `onAdd`.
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

// The settings of an interpreter. Zero or NULL selects a field's default.
typedef struct tscript_options {
  // The name of the engine whose behaviour to reproduce. Any value of the `--dialect` flag is valid,
  // such as "tge", "t2d", "t3d3" (the default) or "t3d4".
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

// Registers a class. Its objects call the script's `onAdd` and `onRemove`, and also look up methods in
// the namespaces of their name and their `class` field.
tscript_status tscript_register_class(struct tscript_vm *vm,
                                      const struct tscript_class *declaration);

// Adds or replaces `count` functions and methods. Register a class before its methods.
tscript_status tscript_register_functions(struct tscript_vm *vm,
                                          const struct tscript_function *functions,
                                          size_t count);

// Sets the value that the running native returns to the script. The default is "".
tscript_status tscript_return(struct tscript_vm *vm, const char *value);

// Sets a number as the value that the running native returns. A whole number keeps all its digits, so
// this function can return an object's id.
tscript_status tscript_return_number(struct tscript_vm *vm,
                                     double number);

// Records `message` and returns TSCRIPT_ERROR_HOST. A callback that returns this status ends the run
// with the message.
tscript_status tscript_fail(struct tscript_vm *vm,
                            const char *message);

// Reads a global, whose value tscript_result then returns. The `$` in `name` is optional.
tscript_status tscript_get_global(struct tscript_vm *vm, const char *name);

// Sets a global.
tscript_status tscript_set_global(struct tscript_vm *vm, const char *name, const char *value);

// Frees an interpreter. Each object's data is destroyed, but no on_remove hook or script runs. NULL is
// ignored. Inside a callback, this function frees nothing and returns TSCRIPT_ERROR_USAGE.
tscript_status tscript_free(struct tscript_vm *vm);

// Stops the running job with TSCRIPT_ERROR_INTERRUPTED, or the next job if none is running. Any thread
// may call this function until the interpreter is freed.
void tscript_interrupt(struct tscript_vm *vm);

// Returns the details of the call that has just failed, or NULL if no call has failed. The interpreter
// owns the result.
const struct tscript_error *tscript_last_error(struct tscript_vm *vm);

// Returns the value of the last job or getter as text, which is never NULL. The interpreter owns the
// text.
const char *tscript_result(struct tscript_vm *vm);

// Returns the number that the value of the last job or getter starts with, or 0 if there is none.
double tscript_result_number(struct tscript_vm *vm);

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

// Deletes an object and every object that it owns.
tscript_status tscript_delete(struct tscript_vm *vm, tscript_object object);

// Returns the object that an id, a name or a path refers to, or 0 if there is none.
tscript_object tscript_find(struct tscript_vm *vm, const char *reference);

// Returns whether an object exists.
bool tscript_exists(struct tscript_vm *vm, tscript_object object);

// Returns an object's data if the object is of the given class or a subclass, and otherwise NULL.
// Scripts can pass any object, so this check is what makes casting the result safe. The data is valid
// until the object is deleted, which any running script may do.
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

// Creates an interpreter and stores it in `*vm`. `options` may be NULL.
//
// You must pass the interpreter to tscript_free, even after an error. In that case it has the default
// options, and tscript_last_error says what was wrong with yours.
tscript_status tscript_new(const struct tscript_options *options,
                           struct tscript_vm **vm);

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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TSCRIPT_H */
