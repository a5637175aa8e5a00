// Tesseract, Leptonica and Poppler, behind calls that Swift can make without their headers.
#ifndef COFFER_TEXT_H
#define COFFER_TEXT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct TessBaseAPI coffer_ocr;
typedef struct Pix coffer_image;
typedef struct _PopplerDocument coffer_pdf;

/// Frees any string from here.
void coffer_text_free(char *text);

/// The names of the installed languages, with a space between them.
char *coffer_ocr_languages(void);
/// The three-letter names of the locale's language, likewise.
char *coffer_locale_languages(void);
/// Loads languages, given as `eng+deu`. NULL if that fails.
coffer_ocr *coffer_ocr_start(const char *languages);
/// A line for each word: how sure it is in percent, a space, and the word. An empty line follows each
/// line of the image. NULL if it takes more than so many seconds of the processor.
char *coffer_ocr_read(coffer_ocr *ocr, coffer_image *image, int seconds);

/// Decodes a JPEG to grey, and turns it clockwise. NULL if that fails.
coffer_image *coffer_image_open(const void *jpeg, size_t size, int quarters);
void coffer_image_close(coffer_image *image);

/// NULL if it is damaged or needs a password. The bytes must outlast it.
coffer_pdf *coffer_pdf_open(const void *bytes, size_t size);
void coffer_pdf_close(coffer_pdf *pdf);
int coffer_pdf_pages(coffer_pdf *pdf);
/// NULL if the page is damaged.
char *coffer_pdf_text(coffer_pdf *pdf, int page);
/// Draws a page in grey with about so many pixels. NULL if that fails.
coffer_image *coffer_pdf_draw(coffer_pdf *pdf, int page, int pixels);

#endif
