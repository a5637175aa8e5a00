#define _GNU_SOURCE
#include "CText.h"

#include <langinfo.h>
#include <leptonica/allheaders.h>
#include <locale.h>
#include <math.h>
#include <poppler.h>
#include <tesseract/capi.h>
#include <time.h>

void coffer_text_free(char *text) { g_free(text); }

char *coffer_ocr_languages(void) {
  TessBaseAPI *ocr = TessBaseAPICreate();
  // This finds the folder of languages, even if it then fails for want of English.
  TessBaseAPIInit3(ocr, NULL, "eng");
  char **names = TessBaseAPIGetAvailableLanguagesAsVector(ocr);
  char *list = g_strjoinv(" ", names);
  TessDeleteTextArray(names);
  TessBaseAPIDelete(ocr);
  return list;
}

char *coffer_locale_languages(void) {
  locale_t locale = newlocale(LC_ADDRESS_MASK, "", NULL);
  if (!locale) return g_strdup("");
  char *list = g_strjoin(" ", nl_langinfo_l(_NL_ADDRESS_LANG_TERM, locale),
                         nl_langinfo_l(_NL_ADDRESS_LANG_LIB, locale), NULL);
  freelocale(locale);
  return list;
}

coffer_ocr *coffer_ocr_start(const char *languages) {
  TessBaseAPI *ocr = TessBaseAPICreate();
  if (TessBaseAPIInit2(ocr, NULL, languages, OEM_LSTM_ONLY) != 0) {
    TessBaseAPIDelete(ocr);
    return NULL;
  }
  // Sauvola's threshold follows the light, where one for the whole picture loses what is in shade.
  TessBaseAPISetVariable(ocr, "thresholding_method", "2");
  // It looks for lines first, and so soon gives up on a picture that has none.
  TessBaseAPISetPageSegMode(ocr, PSM_AUTO);
  return ocr;
}

static bool is_past(void *deadline, int words) { return clock() > *(clock_t *)deadline; }

static char *words_found(TessBaseAPI *ocr) {
  GString *list = g_string_new("");
  TessResultIterator *words = TessBaseAPIGetIterator(ocr);
  if (!words) return g_string_free(list, FALSE);
  const TessPageIterator *place = TessResultIteratorGetPageIteratorConst(words);
  do {
    char *word = TessResultIteratorGetUTF8Text(words, RIL_WORD);
    if (!word) continue;
    g_string_append_printf(list, "%d %s\n", (int)TessResultIteratorConfidence(words, RIL_WORD), word);
    TessDeleteText(word);
    if (TessPageIteratorIsAtFinalElement(place, RIL_TEXTLINE, RIL_WORD)) g_string_append(list, "\n");
  } while (TessResultIteratorNext(words, RIL_WORD));
  TessResultIteratorDelete(words);
  return g_string_free(list, FALSE);
}

char *coffer_ocr_read(coffer_ocr *ocr, coffer_image *image, int seconds) {
  clock_t deadline = clock() + seconds * CLOCKS_PER_SEC;
  ETEXT_DESC *monitor = TessMonitorCreate();
  TessMonitorSetCancelFunc(monitor, is_past);
  TessMonitorSetCancelThis(monitor, &deadline);
  // Without a resolution it estimates one from the letters. A photograph's own means nothing.
  pixSetResolution(image, 0, 0);
  TessBaseAPISetImage2(ocr, image);
  char *words = TessBaseAPIRecognize(ocr, monitor) == 0 ? words_found(ocr) : NULL;
  TessBaseAPIClear(ocr);
  TessMonitorDelete(monitor);
  return words;
}

coffer_image *coffer_image_open(const void *jpeg, size_t size, int quarters) {
  PIX *decoded = pixReadMemJpeg(jpeg, size, 0, 1, NULL, 0);
  PIX *grey = decoded ? pixConvertTo8(decoded, FALSE) : NULL;
  PIX *turned = grey ? pixRotateOrth(grey, quarters) : NULL;
  pixDestroy(&decoded);
  pixDestroy(&grey);
  return turned;
}

void coffer_image_close(coffer_image *image) { pixDestroy(&image); }

coffer_pdf *coffer_pdf_open(const void *bytes, size_t size) {
  GBytes *file = g_bytes_new_static(bytes, size);
  PopplerDocument *pdf = poppler_document_new_from_bytes(file, NULL, NULL);
  g_bytes_unref(file);
  return pdf;
}

void coffer_pdf_close(coffer_pdf *pdf) { g_object_unref(pdf); }

int coffer_pdf_pages(coffer_pdf *pdf) { return poppler_document_get_n_pages(pdf); }

char *coffer_pdf_text(coffer_pdf *pdf, int number) {
  PopplerPage *page = poppler_document_get_page(pdf, number);
  if (!page) return NULL;
  char *text = poppler_page_get_text(page);
  g_object_unref(page);
  return text;
}

static PIX *draw(PopplerPage *page, int width, int height, double scale) {
  PIX *colour = pixCreate(width, height, 32);
  if (!colour) return NULL;
  pixSetAll(colour);
  cairo_surface_t *surface = cairo_image_surface_create_for_data(
      (unsigned char *)pixGetData(colour), CAIRO_FORMAT_RGB24, width, height, 4 * width);
  cairo_t *pen = cairo_create(surface);
  cairo_scale(pen, scale, scale);
  poppler_page_render(page, pen);
  cairo_destroy(pen);
  cairo_surface_destroy(surface);
  // Cairo's green, which stands for grey, lies where Leptonica has blue.
  PIX *grey = pixGetRGBComponent(colour, COLOR_BLUE);
  pixDestroy(&colour);
  return grey;
}

coffer_image *coffer_pdf_draw(coffer_pdf *pdf, int number, int pixels) {
  const double longest = 30000;
  PopplerPage *page = poppler_document_get_page(pdf, number);
  if (!page) return NULL;
  double width, height;
  poppler_page_get_size(page, &width, &height);
  double scale = fmin(sqrt(pixels / (width * height)), longest / fmax(width, height));
  bool has_area = width * scale >= 1 && height * scale >= 1;
  PIX *image = has_area ? draw(page, (int)(width * scale), (int)(height * scale), scale) : NULL;
  g_object_unref(page);
  return image;
}
