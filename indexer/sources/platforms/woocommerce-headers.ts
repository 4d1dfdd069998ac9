// WooCommerce writes its header row in the administrator's language, and the translations change between releases.
// A full export is therefore read by position, in any language. One with chosen columns is read by the names below.

import { plainName } from "../../../plugin/rows/values.js";
import type { SourceColumns } from "../columns/source-columns.js";

/** German, French, Spanish, Portuguese, Italian, Dutch and Russian. */
const TRANSLATIONS: Record<string, string> = {
  SKU: "Artikelnummer|UGS|REF|COD|Артикул",
  Name: "Nom|Nombre|Nome|Naam|Имя|Название",
  Published: "Veröffentlicht|Publié|Publicado|Pubblicato|Gepubliceerd|Опубликован",
  "Visibility in catalog":
    "Sichtbarkeit im Katalog|Katalogsichtbarkeit|Visibilité dans le catalogue|Visibilidad en el catálogo|" +
    "Visibilidade no catálogo|Visibilità nel catalogo|Zichtbaarheid in catalogus|Видимость в каталоге",
  "Short description":
    "Kurzbeschreibung|Description courte|Descripción corta|Descrição curta|Breve descrizione|Korte beschrijving|" +
    "Korte omschrijving|Краткое описание|Короткое описание",
  Description: "Beschreibung|Descripción|Descrição|Descrizione|Beschrijving|Описание",
  "In stock?": "Vorrätig?|En stock ?|¿En inventario?|¿Existencias?|Em estoque?|Op voorraad?|В наличии?",
  Stock: "Lager|Bestand|Inventario|Estoque|Magazzino|Voorraad|Запасы",
  "Sale price":
    "Angebotspreis|Tarif promo|Precio rebajado|Preço promocional|Prezzo in offerta|Actieprijs|Цена распродажи|Акционная цена",
  "Regular price": "Regulärer Preis|Tarif régulier|Precio normal|Preço|Prezzo di listino|Reguliere prijs|Базовая цена",
  Categories: "Kategorien|Catégories|Categorías|Categorias|Categorie|Categorieën|Категории",
  Tags: "Schlagwörter|Étiquettes|Etiquetas|Etichette|Tag|Метки",
  Images: "Bilder|Imágenes|Imagens|Immagine|Afbeeldingen|Изображения",
  Parent: "Übergeordnetes Produkt|Superior|Ascendente|Genitore|Hoofd|Родительский",
  Brands: "Marken|Marques|Marcas|Marchi|Merken|Бренды",
};

/** Positions from the column of visibilities, and from that of heights, which is the last of four with a unit. */
const FROM_VISIBILITY = {
  Name: -3,
  Published: -2,
  "Visibility in catalog": 0,
  "Short description": 1,
  Description: 2,
  "In stock?": 7,
  Stock: 8,
};
const FROM_HEIGHT = { "Sale price": 3, "Regular price": 4, Categories: 5, Tags: 6, Images: 8, Parent: 11 };

/** Values are never translated. Extensions add types such as "variable-subscription". */
const PRODUCT_TYPE = /^(?:simple|variable|variation|grouped|external|subscription|bundle|composite|booking)/i;

function isMostly(columns: SourceColumns, name: string, pattern: RegExp): boolean {
  const values = columns.sampled(name).filter(Boolean);
  return 2 * values.filter((value) => pattern.test(value)).length > values.length;
}

/** The column of product types: it is called "Type", or else it is one of the first two. */
export function typeColumn(columns: SourceColumns): string | undefined {
  const candidates = columns.find("type") ?? [...columns.names].slice(0, 2);
  return [candidates].flat().find((name) => isMostly(columns, name, PRODUCT_TYPE));
}

function byPosition(columns: SourceColumns): [string, string][] {
  const names = [...columns.names];
  const visibility = names
    .slice(0, 8)
    .findIndex((name) => isMostly(columns, name, /^(?:visible|catalog|search|hidden)$/));
  const height = names.findIndex((_, at) => at > 2 && names.slice(at - 3, at + 1).every((name) => /[)）]$/.test(name)));
  // Releases differ by one column between the two, so any other distance means that columns were left out.
  if (visibility < 5 || ![14, 15].includes(height - visibility)) return [];
  const from = (anchor: number, offsets: Record<string, number>): [string, string][] =>
    Object.entries(offsets).flatMap(([usual, offset]) =>
      names[anchor + offset] ? [[usual, names[anchor + offset]]] : [],
    );
  const sku = names.indexOf(typeColumn(columns) ?? "") + 1;
  return [["SKU", names[sku]], ...from(visibility, FROM_VISIBILITY), ...from(height, FROM_HEIGHT)];
}

/** The English names of the columns that the source has under other names. */
export function englishNames(columns: SourceColumns): [string, string][] {
  const type = typeColumn(columns);
  if (type === undefined) return [];
  const byName = Object.entries(TRANSLATIONS).flatMap(([usual, names]) =>
    names.split("|").flatMap((name) => columns.findAll(name).map((column): [string, string] => [usual, column])),
  );
  const isEnglish = (column: string): boolean =>
    Object.keys(TRANSLATIONS).some((usual) => plainName(usual) === plainName(column));
  const named = new Set(byName.map(([, column]) => column));
  const placed = columns.find("published")
    ? []
    : byPosition(columns).filter(([, column]) => !named.has(column) && !isEnglish(column));
  return [...new Map([...placed, ...byName, ["Type", type]])].filter(([usual]) => !columns.find(usual));
}
