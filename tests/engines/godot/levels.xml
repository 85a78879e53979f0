<levels><level name="not a pattern"/></levels>
