// tscript: a TorqueScript interpreter. Generated from capi/src; do not edit.
//
// Pointers
// - What you pass in stays yours, and is only read during the call, unless its comment says more.
// - Text ends in NUL. Names and paths are UTF-8; values are any bytes.
// - What an interpreter gives out is its own. Do not free it. It lasts until the next call on that
//   interpreter, other than tscript_result*, tscript_current_* and tscript_last_error.
// - NULL for an interpreter or for required text is TSCRIPT_ERROR_USAGE.
//
// An interpreter stays on the thread that made it, except for tscript_interrupt. Callbacks must
// return: no longjmp and no C++ exception may leave them. No Rust panic crosses this interface.

#ifndef TSCRIPT_H
#define TSCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An `int32_t`.
#define TSCRIPT_FIELD_INT 0

// A `float`.
#define TSCRIPT_FIELD_FLOAT 1

// A `bool`.
#define TSCRIPT_FIELD_BOOL 2

// A `float[3]`.
#define TSCRIPT_FIELD_VECTOR 3

// As `max_args`: no limit.
#define TSCRIPT_ANY_ARGS UINT32_MAX

// A line of `echo`.
#define TSCRIPT_LEVEL_INFO 0

// A line of `warn`, or one of the interpreter's warnings.
#define TSCRIPT_LEVEL_WARNING 1

// A line of `error`.
#define TSCRIPT_LEVEL_ERROR 2

// Scripts read and write under the root.
#define TSCRIPT_FILES_FULL 0

// Every write fails.
#define TSCRIPT_FILES_READ_ONLY 1

// Writes go to memory, where scripts can read them back.
#define TSCRIPT_FILES_WRITE_TO_MEMORY 2

// `for`, `while`, `do` and `foreach`.
#define TSCRIPT_FORBID_LOOPS 1

// Defining functions and packages.
#define TSCRIPT_FORBID_FUNCTIONS 2

// `new`, `singleton` and `datablock`.
#define TSCRIPT_FORBID_OBJECTS 4

// Assigning to a global.
#define TSCRIPT_FORBID_GLOBAL_WRITES 8

// `eval`
#define TSCRIPT_FORBID_EVAL 16

// As the `steps` of a job: run it to its end. This also works in a native, and while another job
// is paused. With any other number the job may give TSCRIPT_PAUSED; one job can be paused at a time.
#define TSCRIPT_TO_END UINT64_MAX

// An interpreter.
typedef struct tscript_vm tscript_vm;

// How a call ended. Errors are negative, and leave the interpreter usable.
typedef int32_t tscript_status;

// An object's id; 0 is none. Ids are never used again, so one is safe to keep.
typedef uint32_t tscript_object;

// Hears of an object. It may use `vm` freely, and fail as a native does.
typedef tscript_status (*tscript_hook)(struct tscript_vm *vm, void *user, tscript_object object);

// A member of an object's data that scripts read and write.
typedef struct tscript_field {
  // Its name in scripts.
  const char *name;
  // One of TSCRIPT_FIELD_*.
  uint32_t kind;
  // Its `offsetof`.
  size_t offset;
  // How many elements it has, if it is an array; else 0.
  uint32_t count;
} tscript_field;

// The declaration of a class. All but the name may be NULL or 0.
typedef struct tscript_class {
  // Its name.
  const char *name;
  // The class whose fields, methods and hooks it inherits. By default SimObject.
  const char *parent;
  // Makes the data of a new object, in place of the parent's `create`; so that data must start
  // with the parent's struct. NULL inherits `create` and `destroy`. Neither can use the interpreter.
  void *(*create)(void *user);
  // Frees what `create` made, once its object or the interpreter is gone.
  void (*destroy)(void *user, void *data);
  // Runs when an object has its fields and its id, before the script's `onAdd`.
  tscript_hook on_add;
  // Runs when an object is deleted, after the script's `onRemove`.
  tscript_hook on_remove;
  // Its own fields. They are copied.
  const struct tscript_field *fields;
  // How many there are.
  size_t field_count;
  // Yours. It is passed to the four callbacks until the interpreter is freed.
  void *user;
} tscript_class;

// A function or a method that scripts call. `object` is 0 for a function. `argv` and its texts
// last for the call. It may use `vm` freely. Any status but TSCRIPT_OK ends the script's run:
// return that of tscript_fail, or pass on that of a call that has just failed.
typedef tscript_status (*tscript_native)(struct tscript_vm *vm,
                                         void *user,
                                         tscript_object object,
                                         size_t argc,
                                         const char *const *argv);

// The declaration of a function or a method.
typedef struct tscript_function {
  // "name(first, second)", or "Class::name(first, second)" for a method. Messages show it.
  const char *signature;
  // One line of help, or NULL.
  const char *help;
  // The fewest arguments, without a method's object. A call with fewer is a warning, and does not run.
  uint32_t min_args;
  // The most, or TSCRIPT_ANY_ARGS.
  uint32_t max_args;
  // Its body.
  tscript_native native;
  // Yours. It is passed to `native` until the interpreter is freed.
  void *user;
} tscript_function;

// What went wrong. No pointer in it is NULL.
typedef struct tscript_error {
  // What the call returned.
  tscript_status status;
  // The cause, in one line.
  const char *message;
  // The script's file, or "".
  const char *file;
  // The line in it, from 1; or 0.
  uint32_t line;
  // The script calls that were running, one a line, innermost first.
  const char *backtrace;
} tscript_error;

// The settings of an interpreter. Zero or NULL is the default of each.
typedef struct tscript_options {
  // "tge", "t2d", "t3d3" (the default) or "t3d4".
  const char *dialect;
  // The folder that holds all that scripts can reach. By default there are no files.
  const char *root;
  // One of TSCRIPT_FILES_*.
  uint32_t file_access;
  // Any of TSCRIPT_FORBID_*, joined by `|`.
  uint32_t forbidden;
  // Built-ins to leave out, with spaces between them: "quit SimObject::save".
  const char *removed_functions;
  // The steps of one job. By default there is no limit.
  uint64_t max_steps;
  // The bytes of all that scripts keep. 2 GB by default.
  size_t max_memory;
  // Running calls. 20,000 by default.
  size_t max_frames;
  // The length of one string. 256 MB by default.
  size_t max_string_bytes;
  // Takes each line, without its ending, and one of TSCRIPT_LEVEL_*. The line lasts for the
  // call. It cannot use the interpreter. By default output is dropped.
  void (*print)(void *user, uint32_t level, const char *line);
  // Yours. It is passed to `print` until the interpreter is freed.
  void *user;
} tscript_options;

// It succeeded.
#define TSCRIPT_OK 0

// The steps ran out. tscript_resume goes on.
#define TSCRIPT_PAUSED 1

// A script is not well formed.
#define TSCRIPT_ERROR_SYNTAX -1

// A file or a folder could not be read.
#define TSCRIPT_ERROR_FILE -2

// A limit of steps, memory, depth or length was reached.
#define TSCRIPT_ERROR_LIMIT -3

// tscript_interrupt stopped the run.
#define TSCRIPT_ERROR_INTERRUPTED -4

// There is no such function, class or object.
#define TSCRIPT_ERROR_NOT_FOUND -5

// A script uses something that the options forbid.
#define TSCRIPT_ERROR_FORBIDDEN -6

// One of your callbacks failed.
#define TSCRIPT_ERROR_HOST -7

// A fault in tscript, which was caught.
#define TSCRIPT_ERROR_INTERNAL -8

// The call was wrong, or cannot be made now.
#define TSCRIPT_ERROR_USAGE -9

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds a class. Its objects call the script's `onAdd` and `onRemove`, and find methods under their
// name and their `class` too.
tscript_status tscript_register_class(struct tscript_vm *vm,
                                      const struct tscript_class *declaration);

// Adds or replaces `count` functions and methods. Register a class before its methods.
tscript_status tscript_register_functions(struct tscript_vm *vm,
                                          const struct tscript_function *functions,
                                          size_t count);

// Sets what the running native gives the script, which is otherwise "".
tscript_status tscript_return(struct tscript_vm *vm, const char *value);

// As tscript_return. A whole number keeps all its digits, so an object can be returned this way.
tscript_status tscript_return_number(struct tscript_vm *vm, double number);

// Gives TSCRIPT_ERROR_HOST. A callback that returns it ends the run with this message.
tscript_status tscript_fail(struct tscript_vm *vm, const char *message);

// Reads a global, named with or without its `$`, into tscript_result.
tscript_status tscript_get_global(struct tscript_vm *vm, const char *name);

// Sets a global.
tscript_status tscript_set_global(struct tscript_vm *vm, const char *name, const char *value);

// Frees an interpreter. Each object's data is destroyed, but no on_remove or script runs.
// NULL is ignored. From inside a callback it frees nothing, and is TSCRIPT_ERROR_USAGE.
tscript_status tscript_free(struct tscript_vm *vm);

// Ends the running job, or else the next one, with TSCRIPT_ERROR_INTERRUPTED. Any thread may
// call this, until the interpreter is freed.
void tscript_interrupt(struct tscript_vm *vm);

// Why the call that has just failed did so. NULL if none has. The interpreter owns it.
const struct tscript_error *tscript_last_error(struct tscript_vm *vm);

// The value that the last job or getter gave, as text. Never NULL. The interpreter owns it.
const char *tscript_result(struct tscript_vm *vm);

// The leading number of that value, or 0.
double tscript_result_number(struct tscript_vm *vm);

// Makes an object, runs its hooks and `onAdd`, and stores it in `*object` unless that is NULL.
//
// `name` may be NULL. `fields` is NULL, or names and values in turn up to a NULL; they are set
// before the hooks run. `data` is NULL, or a struct of the class to use in place of a new one: it
// stays yours, is never passed to `destroy`, and must last as long as the object. If a hook fails,
// the object exists all the same, and is not stored.
tscript_status tscript_create(struct tscript_vm *vm,
                              const char *class_name,
                              const char *name,
                              const char *const *fields,
                              void *data,
                              tscript_object *object);

// Deletes an object, with all that it owns.
tscript_status tscript_delete(struct tscript_vm *vm, tscript_object object);

// The object of an id, a name or a path; or 0.
tscript_object tscript_find(struct tscript_vm *vm, const char *reference);

// Whether an object has not been deleted.
bool tscript_exists(struct tscript_vm *vm, tscript_object object);

// The data of an object, if it is of this class or of one derived from it; else NULL. Scripts can
// pass any object, so this is what makes the cast safe. It lasts until the object is deleted,
// which any script that runs may do.
void *tscript_data(struct tscript_vm *vm, tscript_object object, const char *class_name);

// Reads a field, or an element such as `slot[2]`, into tscript_result.
tscript_status tscript_get_field(struct tscript_vm *vm, tscript_object object, const char *name);

// Sets a field or an element.
tscript_status tscript_set_field(struct tscript_vm *vm,
                                 tscript_object object,
                                 const char *name,
                                 const char *value);

// Makes an interpreter and stores it in `*vm`. It is yours to pass to tscript_free, even after an
// error: it then has the default options, and tscript_last_error says what was wrong with yours.
// `options` may be NULL.
tscript_status tscript_new(const struct tscript_options *options, struct tscript_vm **vm);

// Runs statements or an expression. tscript_result has the value.
tscript_status tscript_eval(struct tscript_vm *vm, const char *code, uint64_t steps);

// Runs a file under the root. If it has a syntax error, none of it runs.
tscript_status tscript_exec(struct tscript_vm *vm, const char *path, uint64_t steps);

// Runs `length` bytes, which need not end in NUL, as if they were the file `path`.
tscript_status tscript_exec_bytes(struct tscript_vm *vm,
                                  const char *path,
                                  const char *script,
                                  size_t length,
                                  uint64_t steps);

// Calls `name` or `Space::name`. tscript_result has what it returns.
tscript_status tscript_call(struct tscript_vm *vm,
                            const char *name,
                            size_t argc,
                            const char *const *argv,
                            uint64_t steps);

// Calls a method. tscript_result has what it returns.
tscript_status tscript_call_method(struct tscript_vm *vm,
                                   tscript_object object,
                                   const char *name,
                                   size_t argc,
                                   const char *const *argv,
                                   uint64_t steps);

// Lets simulated time pass, and runs the events that fall due.
tscript_status tscript_advance(struct tscript_vm *vm, uint64_t milliseconds, uint64_t steps);

// Goes on with the paused job.
tscript_status tscript_resume(struct tscript_vm *vm, uint64_t steps);

// Drops the paused job, if there is one. What it has done stays done.
tscript_status tscript_abort(struct tscript_vm *vm);

// Defines a file's functions and packages anew, and runs none of its other statements. A file
// with a syntax error changes nothing.
tscript_status tscript_reload(struct tscript_vm *vm, const char *path);

// The file in which a job is paused or is calling a native, or NULL. The interpreter owns it.
const char *tscript_current_file(struct tscript_vm *vm);

// The line in that file, from 1; or 0.
uint32_t tscript_current_line(struct tscript_vm *vm);

// Whether a script has called `quit`. No more events run after that.
bool tscript_has_quit(struct tscript_vm *vm);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TSCRIPT_H */
