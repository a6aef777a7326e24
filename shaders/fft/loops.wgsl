// Unrolled, a thread's loads are all in flight at once. Where nothing gains from that, a loop compiles sooner.
# macro each(count)
# if unrolled
# for point in range(count)
{
    {{ caller("%du" % point) }}
}
# endfor
# else
for (var point = 0u; point < {{ count }}u; point++) {
    {{ caller("point") }}
}
# endif
# endmacro
