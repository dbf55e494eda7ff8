package dev.jptx.runtime.metadata;

import static dev.jptx.runtime.metadata.Metadata.ABSENT;

import dev.jptx.format.Keys;
import dev.jptx.format.Reading;
import dev.jptx.format.TableContents;
import dev.jptx.runtime.metadata.Metadata.Expected;
import dev.jptx.runtime.metadata.Metadata.Parameter;
import dev.jptx.runtime.metadata.Metadata.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Parses the slots of a kernel's arguments and static data. */
final class SlotParser {
  private SlotParser() {}

  static Parameter ofArgument(Section item) {
    Source source = item.has(Keys.READING) ? source(item, "") : null;
    return slot(item, item.text(Keys.NAME), item.parameter(), source);
  }

  /** Its name is such as {@code com.example.Scene.LIGHTS[i].x}. */
  static Parameter ofStatic(Section item) {
    String owner = item.text(Keys.CLASS);
    StringBuilder name = new StringBuilder(owner);
    for (String step : item.text(Keys.PATH).split("/", -1)) {
      name.append(Reading.spell(step));
    }
    return slot(item, name.toString(), ABSENT, source(item, owner));
  }

  static Expected expected(Section item, int slot) {
    List<Long> contents = new ArrayList<>();
    for (String number : item.text(Keys.EXPECTED).split(TableContents.SEPARATOR, -1)) {
      contents.add(Long.parseLong(number));
    }
    return new Expected(slot, item.offset(Keys.EXPECTED_OFFSET, 1), contents);
  }

  private static Source source(Section item, String owner) {
    Reading unstated = item.flag(Keys.PRESENCE) ? Reading.CLASS : Reading.VALUE;
    return new Source(
        owner,
        Reading.valueOf(item.text(Keys.READING, unstated.name()).toUpperCase(Locale.ROOT)),
        item.text(Keys.TYPE, ""),
        item.names(Keys.CLASSES),
        item.names(Keys.METHODS));
  }

  private static Parameter slot(Section item, String name, int parameter, @Nullable Source source) {
    int lengthSize = item.number(Keys.LENGTH_SIZE, 0);
    boolean isArray = lengthSize != 0;
    int size = item.within(Keys.SIZE, isArray ? Long.BYTES : 0, 2 * Long.BYTES);
    return new Parameter(
        name,
        parameter,
        item.text(Keys.PATH, ""),
        item.offset(Keys.OFFSET, size),
        size,
        item.number(Keys.BITS, 0),
        isArray ? item.offset(Keys.LENGTH_OFFSET, lengthSize) : ABSENT,
        lengthSize,
        isArray ? item.text(Keys.ELEMENT) : "",
        item.flag(Keys.READ),
        isArray && item.flag(Keys.WRITTEN),
        source);
  }
}
