// Libraries that Coffer cannot do without, and that most commands never call. Linking them would
// slow every start, so each is loaded on first use.
#ifndef COFFER_LOADER_H
#define COFFER_LOADER_H

/// One member of a struct of a library's functions.
#define COFFER_FUNCTION(name) __typeof__(name) *name;

/// Fills that member in the struct `functions`, from `library`.
#define COFFER_FIND(name) functions.name = coffer_find(library, #name);

/// Defines `Functions name(void)`, which loads the library `file` and finds each function in `LIST`.
#define COFFER_LOADER(Functions, name, file, LIST) \
  Functions name(void) { \
    Functions functions; \
    void *library = coffer_load(file); \
    LIST(COFFER_FIND) \
    return functions; \
  }

/// If what they ask for is missing, these say so and end the process, as the dynamic linker does.
void *coffer_load(const char *file);
void *coffer_find(void *library, const char *name);

#endif
